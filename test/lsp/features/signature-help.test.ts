import assert from "node:assert/strict";
import { closeEditors, openEditor } from "../../support/editor";

const OPS = {
  "ops.cpp": `TORCH_LIBRARY(demo, m) {
  m.def("scale(Tensor x, float by=2.0) -> Tensor");
  m.def("scale.dim(Tensor x, float by, int dim, *, bool keep=False) -> Tensor");
}`,
  "lab.cc":
    'REGISTER_OP("TopN").Input("x: T").Attr("T: type").Attr("sorted: bool = true").Attr("n: int").Output("y: T");',
  "use.py": "",
};

/** Types a call up to the end of `typed`, and asks there. */
async function ask(method, typed) {
  const editor = await openEditor(OPS);
  await editor.type(
    "use.py",
    `import torch, tensorflow as tf\nops = torch.ops.demo\nlib = tf.load_op_library(p)\n${typed}`,
  );
  return editor.request(`textDocument/${method}`, editor.at("use.py", `${typed}|`));
}

async function helpAt(typed) {
  const help = await ask("signatureHelp", typed);
  if (!help) return null;
  const { label, parameters, activeParameter } = help.signatures[help.activeSignature];
  return [help.signatures.length, label, label.slice(...parameters[activeParameter].label)];
}

suite("typing a call", () => {
  teardown(closeEditors);

  test("signature help has every overload, and marks the one and the parameter that are being typed", async () => {
    const dim = "demo::scale.dim(Tensor x, float by, int dim, *, bool keep=False) -> Tensor";
    assert.deepEqual(await helpAt("ops.scale(f(a, b), "), [
      2,
      "demo::scale(Tensor x, float by=2.) -> Tensor",
      "float by=2.",
    ]);
    assert.deepEqual(await helpAt("ops.scale(x, 1, "), [2, dim, "int dim"]);
    assert.deepEqual(await helpAt("ops.scale.dim(x, keep="), [1, dim, "bool keep=False"]);
    assert.deepEqual(await helpAt("lib.top_n(x, "), [
      1,
      "TopN(x: Tensor, n: int, sorted: bool = …, name=None) -> (y)",
      "n: int",
    ]);
  });

  test("other calls are left to Python's own server", async () => {
    assert.equal(await helpAt("ops.scale(x, len("), null);
    assert.equal(await helpAt("print(ops.scale, "), null);
  });

  test("completion offers the keywords that are still free", async () => {
    const labels = async (typed) => (await ask("completion", typed))?.map(({ label }) => label);
    assert.deepEqual(await labels("ops.scale(x, "), ["by=", "dim=", "keep="]);
    assert.deepEqual(await labels("ops.scale(x, dim=0, k"), ["by=", "keep="]);
    assert.equal(await labels("ops.scale(x, by=k"), undefined);
  });
});
