import assert from "node:assert/strict";
import { addFake, addPythonKernel, newPythonOperator } from "../../../../server/src/frameworks/torch/generate/python";
import { schemaOf } from "../../../../server/src/frameworks/torch/model/known-ops";
import { applyEdits, openFixture } from "../../../support/fixture";

const CPP = 'TORCH_LIBRARY(demo, m) { m.def("f(Tensor x, int n=2) -> Tensor"); m.def("g(Tensor x) -> ()", &g); }\n';

async function generated(files, generator, name: string, request) {
  const { workspace, root, file, registry } = await openFixture(files);
  const edits = generator.generate({ file: file(name), answer: "", ...request }, registry);
  const changed = await applyEdits(workspace, root, edits);
  assert.deepEqual(workspace.findings(), []);
  return { changed, registry };
}

suite("generating Python", () => {
  test("a new operator is a custom_op with a fake, before the script's main block", async () => {
    const files = { "ops.py": 'import os\n\nif __name__ == "__main__":\n  pass\n' };
    const answer = "demo::blend(Tensor x, Tensor? y=None) -> Tensor";
    const { changed } = await generated(files, newPythonOperator, "ops.py", { answer });
    const signature = "(x: torch.Tensor, y: Optional[torch.Tensor] = None) -> torch.Tensor:";
    assert.equal(
      changed["ops.py"],
      `from typing import Optional
import torch
import os


@torch.library.custom_op("demo::blend", mutates_args=())
def blend${signature}
  # TODO: compute the results.
  return torch.zeros_like(x)


@blend.register_fake
def _${signature}
  # TODO: give the results their shapes and dtypes.
  return torch.empty_like(x)


if __name__ == "__main__":
  pass
`,
    );
  });

  for (const answer of [
    "demo::a(Tensor(a!) x, int[2] pad=1) -> ()",
    "demo::b.out(Tensor x, *, Tensor(a!) out) -> Tensor(a!)",
  ]) {
    test(`${answer} keeps its schema`, async () => {
      const { registry } = await generated({ "ops.py": "" }, newPythonOperator, "ops.py", { answer });
      assert.equal(schemaOf(answer.split("(")[0], registry), answer);
    });
  }

  test("a kernel follows its op, and fills a custom_op's slot", async () => {
    const text =
      'import torch\n@torch.library.custom_op("demo::f", mutates_args=())\ndef f(x: torch.Tensor) -> None: ...\nLAST = 1\n';
    const { changed } = await generated({ "ops.py": text }, addPythonKernel, "ops.py", {
      op: "demo::f",
      answer: "CUDA",
    });
    assert.match(
      changed["ops.py"],
      /\.\.\.\n\n\n@torch.library.register_kernel\("demo::f", "cuda"\)\ndef _f_cuda[^]*None\n\n\nLAST/,
    );
  });

  test("a C++ op's fake joins the namespace's other fakes, or starts a module", async () => {
    const alone = await generated({ "pkg/csrc/ops.cpp": CPP }, addFake, "pkg/csrc/ops.cpp", { op: "demo::f" });
    assert.match(
      alone.changed["pkg/demo_fakes.py"],
      /^import torch\n\n\n@torch.*\ndef _f_fake\(x: torch.Tensor, n: int = 2\)/,
    );

    const fakes =
      'import torch\ntorch.library.define("demo::h", "(Tensor x) -> ()")\ntorch.library.register_fake("demo::h", k)';
    const joined = await generated({ "ops.cpp": CPP, "meta.py": fakes }, addFake, "ops.cpp", { op: "demo::f" });
    assert.deepEqual(Object.keys(joined.changed), ["meta.py"]);
  });

  test("says why it cannot do what PyTorch would refuse", async () => {
    const { registry, file } = await openFixture({ "ops.cpp": CPP, "ops.py": "" });
    const request = (op, answer) => ({ file: file("ops.py"), op, answer });
    assert.equal(addFake.applies(request("demo::g", ""), registry), false);
    assert.throws(() => addFake.generate(request("demo::g", ""), registry), /CompositeImplicitAutograd/);
    assert.throws(() => addPythonKernel.generate(request("demo::f", "GPU"), registry), /not a dispatch key/);
    assert.throws(
      () => newPythonOperator.generate(request(undefined, "f(Tensor x) -> ()"), registry),
      /demo::f is already defined/,
    );
    assert.throws(() => newPythonOperator.generate(request(undefined, "k(double x) -> ()"), registry), /not a schema/);
  });
});
