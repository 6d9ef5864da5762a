import assert from "node:assert/strict";
import { closeEditors, openEditor } from "../support/editor";

const FILES = {
  "cpu.cpp": `at::Tensor muladd_cpu(const at::Tensor& a, const at::Tensor& b, double c) { return a * b + c; }
TORCH_LIBRARY(demo, m) { m.def("muladd(Tensor a, Tensor b, float c) -> Tensor"); }
TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("muladd", &muladd_cpu); }`,
  "cuda.cu": `at::Tensor muladd_cuda(const at::Tensor& a, const at::Tensor& b, double c) { return a * b + c; }
TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl("muladd", &muladd_cuda); }`,
  "ops.py": `import torch
def muladd(a, b, c):
    return torch.ops.demo.muladd.default(a, b, c)
@torch.library.register_fake("demo::muladd")
def _(a, b, c):
    return torch.empty_like(a)
def _backward(ctx, grad):
    return grad, grad, None
def _setup_context(ctx, inputs, output):
    a, b, c = inputs
torch.library.register_autograd("demo::muladd", _backward, setup_context=_setup_context)
`,
};

suite("a changed schema", () => {
  teardown(closeEditors);

  test("flags both kernels, the call, the fake, the backward formula and setup_context, until it is changed back", async () => {
    const editor = await openEditor(FILES);
    assert.deepEqual(await editor.problems(), []);
    assert.match(
      await editor.hover("ops.py", "demo.mul|add"),
      /Readiness: compile ok · backward ok · vmap ok · onnx \*\*fails/,
    );

    await editor.type("cpu.cpp", FILES["cpu.cpp"].replace("float c)", "float c, bool relu)"));
    const inOthers = (await editor.problems()).filter((problem) => !problem.startsWith("cpu.cpp:2"));
    assert.deepEqual(inOthers, [
      "cpu.cpp:3 torch/signature-mismatch",
      "cuda.cu:2 torch/signature-mismatch",
      "ops.py:10 torch/arity-mismatch",
      "ops.py:3 torch/call-mismatch",
      "ops.py:5 torch/arity-mismatch",
      "ops.py:8 torch/gradient-count",
    ]);
    await editor.type("cpu.cpp", FILES["cpu.cpp"]);
    assert.deepEqual(await editor.problems(), []);
  });

  test("an edit of an alias checks the calls in other modules again", async () => {
    const alias = "import torch\nrun = torch.ops.demo.muladd\n";
    const editor = await openEditor({
      ...FILES,
      "alias.py": "run = print\n",
      "use.py": "from alias import run\nrun(a)\n",
    });
    assert.deepEqual(await editor.problems(), []);
    await editor.type("alias.py", alias);
    assert.deepEqual(await editor.problems(), ["use.py:2 torch/call-mismatch"]);
  });
});
