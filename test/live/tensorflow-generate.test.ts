import assert from "node:assert/strict";
import { tensorflow, xla } from "../frameworks/tensorflow/support";
import { applyEdits, openFixtureOnDisk } from "../support/fixture";
import { liveSuite, runPythonJson } from "./support";
import { compile } from "./tensorflow-support";

const SIGNATURES = [
  "Blend(x: T, y: T) -> (blended: T); T: {float, double}; weight: float = 0.5",
  "Lab>Everything(default: N * T, context: Ts, state: Ref(float), states: Ref(N * int64)) -> (); N: int; Ts: list(type); " +
    "T: {numbertype, bool, string, variant}; mode: {'a;b', \"c\"}; sizes: list(int); on: list(bool); rates: list(float); " +
    "shape: shape; shapes: list(shape); value: tensor; body: func; dtype: type; names: list(string); count: int",
  "JoinAll(parts: N * T) -> joined: T; N: int >= 2; T: type",
];

const CALL = `
import json, os, runpy, sys, tensorflow as tf
library = json.load(sys.stdin)
ops = tf.load_op_library(library)
runpy.run_path(os.path.dirname(library) + "/blend_grad.py")
def failure(call):
    try:
        call()
    except tf.errors.UnimplementedError as error:
        return error.message
    except NotImplementedError as error:
        return str(error)
def differentiate():
    with tf.Graph().as_default():
        y = tf.ones(1)
        tf.gradients(ops.blend(y, y), y)
x = tf.constant([1.0])
print(json.dumps([failure(lambda: ops.blend(x, x)), failure(lambda: ops.join_all([x, x])),
                  failure(tf.function(lambda: ops.blend(x, x), jit_compile=True)),
                  failure(tf.function(lambda: ops.join_all([x, x]), jit_compile=True)), failure(differentiate)]))`;

liveSuite("tensorflow", "generated TensorFlow code", (python) => {
  test("has no findings, compiles, loads, and is what a call reaches", async () => {
    const { workspace, registry, root, file } = await openFixtureOnDisk({ "ops.cc": "" });
    const [[newOperator, addKernel, addGradient], [addLowering]] = [tensorflow.generators, xla.generators];
    for (const [generator, op, answer] of [
      ...SIGNATURES.map((signature) => [newOperator, undefined, signature]),
      [addKernel, "Blend", "GPU"],
      [addKernel, "JoinAll", "DEFAULT"],
      [addLowering, "Blend", "every backend"],
      [addLowering, "JoinAll", "XLA_CPU_JIT"],
      [addGradient, "Blend"],
    ]) {
      await applyEdits(workspace, root, generator.generate({ file: file("ops.cc"), op, answer }, registry));
    }
    assert.deepEqual([workspace.findings(), workspace.unread()], [[], []]);

    const messages = runPythonJson(python, CALL, compile(python, root, "ops.cc"));
    assert.equal(messages.pop(), "gradient of Blend");
    const reached = messages.map((message) => /(\w+) is not written yet/.exec(message)?.[1]);
    assert.deepEqual(reached, ["BlendOp", "JoinAllOp", "BlendXlaOp", "JoinAllXlaOp"]);
  });
});
