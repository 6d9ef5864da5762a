import assert from "node:assert/strict";
import { addGradient } from "../../../../server/src/frameworks/tensorflow/generate/gradient";
import { addAutograd } from "../../../../server/src/frameworks/torch/generate/autograd";
import { readinessOf } from "../../../../server/src/workspace/queries/readiness";
import { applyEdits, openFixture } from "../../../support/fixture";
import { pythonModule } from "../python-module";

/** Generates from `open.py`, and gives the changed files. The op must then train, with no finding and no second offer. */
async function generate(generator, fixture, op) {
  const { workspace, registry, root, file } = await openFixture(`${fixture}\n//- open.py\n`);
  const request = { file: file("open.py"), op, answer: "" };
  const changed = await applyEdits(workspace, root, generator.generate(request, registry));
  assert.deepEqual(
    workspace.findings().filter(({ severity }) => severity !== "hint"),
    [],
  );
  assert.equal(readinessOf(workspace)[0].rows[0].verdicts.backward.state, "ok");
  assert.equal(generator.applies(request, registry), false);
  return changed;
}

suite("Add Autograd", () => {
  test("writes both functions in the op's shape, beside its definition", async () => {
    const fixture = pythonModule('lib.define("f(Tensor x, int output, *, bool exact) -> (Tensor y, Tensor)")');
    const { "ops.py": text } = await generate(addAutograd, fixture, "demo::f");
    assert.match(text, /def _f_setup_context\(ctx, inputs, keyword_only_inputs, output\):\n {4}x, output_ = inputs\n/);
    assert.match(text, /def _f_backward\(ctx, grad_y, grad_1\):\n {4}# TODO: return grad_x, None\n {4}raise NotImpl/);
  });

  test("for a C++ op, it goes to the module that has the fakes", async () => {
    const fixture = `//- ops.cpp\nTORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); }
//- pk/fakes.py\nimport torch\ntorch.library.register_fake("demo::f", lambda x: x + 1)`;
    assert.deepEqual(Object.keys(await generate(addAutograd, fixture, "demo::f")), ["pk/fakes.py"]);
  });

  test("is not offered where PyTorch would refuse the formula", async () => {
    const schemas = [
      "(Tensor(a!) x) -> Tensor",
      "(Tensor x) -> int",
      "(int n) -> Tensor",
      "(Tensor x, *, Tensor y) -> Tensor",
    ];
    for (const schema of schemas) {
      const { registry, file } = await openFixture(pythonModule(`lib.define("f${schema}")`));
      assert.equal(addAutograd.applies({ file: file("ops.py"), op: "demo::f" }, registry), false, schema);
    }
  });

  test("for TensorFlow, it registers a gradient where the op is called", async () => {
    const fixture = `//- ops.cc\nREGISTER_OP("Lab>Mix").Input("x: float").Input("n: int32").Output("y: float").Output("z: float");
//- calls.py\nfrom tensorflow import load_op_library\nlib = load_op_library(path)\nmix = lib.lab_mix`;
    const { "calls.py": text } = await generate(addGradient, fixture, "Lab>Mix");
    assert.match(
      text,
      /^import tensorflow as tf\n[^]*@tf.RegisterGradient\("Lab>Mix"\)\ndef _lab_mix_grad\(op, grad_y, grad_z\):/,
    );
  });
});
