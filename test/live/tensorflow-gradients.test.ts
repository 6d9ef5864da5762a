import assert from "node:assert/strict";
import fc from "fast-check";
import { lineOf, openFixtureOnDisk } from "../support/fixture";
import { liveSuite, runPythonJson, SEED } from "./support";

/** Ops that have no gradient in TensorFlow, some that have, and a call of each. */
const CALLS = {
  AdjustHue: "images=tf.reshape(x, [1, 1, 3]), delta=0.1",
  AdjustSaturation: "images=tf.reshape(x, [1, 1, 3]), scale=0.5",
  Abs: "x=x",
  Floor: "x=x",
};
const RETURNS = ["grad * 2", "[grad]", "grad, None", "[grad, None, None]"];

const IMPORT_AND_DIFFERENTIATE = `
import json, sys, tensorflow as tf
from tensorflow.python.framework import ops
registry, failed = ops._gradient_registry._registry, []
built_in = dict(registry)
for case in json.load(sys.stdin):
    try:
        exec(case["source"])
        with tf.Graph().as_default():
            x = tf.ones(3)
            y = eval(case["call"])
            ops.get_gradient_function(y.op) and tf.gradients(y, x)
        failed.append(False)
    except (KeyError, ValueError):
        failed.append(True)
    registry.clear()
    registry.update(built_in)
print(json.dumps(failed))`;

const COMPILE = `
import json, sys, tensorflow as tf
failed = []
for call in json.load(sys.stdin):
    try:
        tf.function(eval("lambda x: " + call), jit_compile=True, autograph=False)(tf.ones([2, 2]))
        failed.append(False)
    except tf.errors.InvalidArgumentError as error:
        failed.append("No registered" in error.message)
print(json.dumps(failed))`;

liveSuite("tensorflow", "Gradients and jit_compile in TensorFlow", (python) => {
  test(`a gradient has an error exactly where registering or using it raises (seed ${SEED})`, async () => {
    const gradient = fc.tuple(fc.constantFrom(...Object.keys(CALLS)), fc.constantFrom(...RETURNS), fc.boolean());
    const cases = fc.sample(gradient, { seed: SEED, numRuns: 40 }).map(([op, result, isTwice]) => ({
      source: `import tensorflow as tf\n@tf.RegisterGradient("${op}")\ndef f(op, grad):\n    return ${result}\n${isTwice ? `tf.no_gradient("${op}")\n` : ""}`,
      call: `tf.raw_ops.${op}(${CALLS[op]})`,
    }));
    const ours = [];
    for (const { source } of cases) {
      const { workspace } = await openFixtureOnDisk({ "grads.py": source });
      ours.push(workspace.findings().some(({ severity }) => severity === "error"));
    }
    assert.ok(ours.includes(false));
    assert.deepEqual(ours, runPythonJson(python, IMPORT_AND_DIFFERENTIATE, cases));
  });

  test("a compiled call has an error exactly where XLA has no lowering", async () => {
    const unary =
      "Tanh(x=x) MatrixDeterminant(input=x) MatrixInverse(input=x) MatrixSquareRoot(input=x) IsotonicRegression(input=x) Lu(input=x) Cholesky(input=x) AsString(input=x) BesselJ0(x=x) Rint(x=x) Dawsn(x=x) L2Loss(t=x)";
    const calls = unary.split(" ").map((call) => `tf.raw_ops.${call}`);
    const functions = calls.map((call, at) => `@tf.function(jit_compile=True)\ndef f${at}(x):\n    return ${call}\n`);
    const { workspace } = await openFixtureOnDisk({ "model.py": `import tensorflow as tf\n${functions.join("")}` });
    const flagged = workspace.findings().map(({ span }) => calls[(lineOf(span) - 4) / 3]);
    const failed = runPythonJson(python, COMPILE, calls);
    assert.deepEqual(
      flagged,
      calls.filter((_, at) => failed[at]),
    );
  });
});
