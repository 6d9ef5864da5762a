import assert from "node:assert/strict";
import { UserError } from "../../../../server/src/core/errors";
import { symbolicGenerator } from "../../../../server/src/frameworks/onnx/generate/symbolic";
import { applyEdits, openFixture } from "../../../support/fixture";

const DEFINITION = `- func: demo::soft_pool(Tensor[] xs, int[2] size, float lambda, Tensor? g) -> (Tensor, Tensor)\n`;
const CODE = `@torch.onnx.symbolic_helper.parse_args("v", "is", "f", "v")
def soft_pool_symbolic(g, xs, size, lambda_, g_):
    return g.op("demo::SoftPool", *torch.onnx.symbolic_helper._unpack_list(xs), g_, size_i=size, lambda_f=lambda_, outputs=2)


torch.onnx.register_custom_op_symbolic("demo::soft_pool", soft_pool_symbolic, 11)
`;
const IMPORT = "import torch\n";

async function generate(files, from) {
  const { workspace, registry, root, file } = await openFixture({ "native_functions.yaml": DEFINITION, ...files });
  const request = { file: file(from), op: "demo::soft_pool", answer: "11" };
  const changed = await applyEdits(workspace, root, symbolicGenerator.generate(request, registry));
  assert.deepEqual(workspace.findings(), []);
  return { changed, request, registry };
}

suite("Add Kernel: ONNX symbolic", () => {
  test("it goes to the end of a Python file, and its import to the others", async () => {
    const { changed } = await generate({ "a.py": '"""Ops."""\nimport os\n\nx = 1' }, "a.py");
    assert.deepEqual(changed, { "a.py": `"""Ops."""\n${IMPORT}import os\n\nx = 1\n\n\n${CODE}` });
  });

  test("from another language it makes a module", async () => {
    const { changed } = await generate({}, "native_functions.yaml");
    assert.deepEqual(changed, { "onnx_symbolics.py": `${IMPORT}\n\n${CODE}` });
  });

  test("or joins the namespace's other symbolics", async () => {
    const existing = `${IMPORT}torch.onnx.register_custom_op_symbolic("demo::other", print, 9)\n`;
    const { changed } = await generate({ "b.py": existing }, "native_functions.yaml");
    assert.deepEqual(changed, { "b.py": `${existing}\n\n${CODE}` });
  });

  test("an opset that is taken is neither offered nor accepted", async () => {
    const { request, registry } = await generate({}, "native_functions.yaml");
    const { choices } = symbolicGenerator.question(request, registry);
    assert.deepEqual([choices[0], choices.includes("11")], ["9", false]);
    for (const answer of ["11", "6", "new"]) {
      assert.throws(() => symbolicGenerator.generate({ ...request, answer }, registry), UserError);
    }
  });
});
