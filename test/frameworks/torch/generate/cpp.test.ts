import assert from "node:assert/strict";
import { UserError } from "../../../../server/src/core/errors";
import { addCppKernel, newCppOperator } from "../../../../server/src/frameworks/torch/generate/cpp";
import { applyEdits, openFixture } from "../../../support/fixture";

const EXISTING = `#include <torch/extension.h>

at::Tensor scale_cpu(at::Tensor x, int64_t n);

TORCH_LIBRARY(demo, ops) {
    ops.def("scale(Tensor x, SymInt n) -> Tensor");
}

// The reference kernels.
TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("scale", scale_cpu); }
`;

async function generate(generator, text, request) {
  const { workspace, registry, root, file } = await openFixture({ "ops.cpp": text });
  const edits = generator.generate({ file: file("ops.cpp"), ...request }, registry);
  assert.match(edits[0].text, /not implemented/);
  const changed = await applyEdits(workspace, root, edits);
  assert.deepEqual(workspace.findings(), []);
  return changed["ops.cpp"];
}

suite("generating PyTorch C++", () => {
  test("a new operator in an empty file brings its includes and blocks", async () => {
    assert.equal(
      await generate(newCppOperator, "", { answer: `fresh::pad(Tensor(a!) x, int[] by, str mode="edge") -> ()` }),
      `#include <ATen/core/Tensor.h>
#include <torch/library.h>

static void pad_cpu(at::Tensor& x, at::IntArrayRef by, std::string_view mode) {
  TORCH_CHECK_NOT_IMPLEMENTED(false, "fresh::pad is not implemented for CPU");
}

TORCH_LIBRARY_IMPL(fresh, CPU, m) {
  m.impl("pad", &pad_cpu);
}

TORCH_LIBRARY(fresh, m) {
  m.def("pad(Tensor(a!) x, int[] by, str mode=\\"edge\\") -> ()");
}
`,
    );
  });

  test("a new operator goes into the file's own blocks", async () => {
    const text = await generate(newCppOperator, EXISTING, { answer: "shift(Tensor x, float default) -> Tensor" });
    assert.match(text, /\n {4}ops.def\("shift\(Tensor x, float default\) -> Tensor"\);\n\}/);
    assert.match(text, /shift_cpu\(const at::Tensor& x, double default_\) \{\n.*\n\}\n\n\/\/ The reference/);
    assert.equal(text.match(/TORCH_LIBRARY|#include/g).length, 3);
  });

  test("an operator with no tensor gets a kernel that calls can reach", async () => {
    assert.match(
      await generate(newCppOperator, EXISTING, { answer: "size(int n) -> int" }),
      /demo, CompositeExplicitAutograd/,
    );
  });

  test("a new kernel has the C++ types of the op's others", async () => {
    const text = await generate(addCppKernel, EXISTING, { op: "demo::scale", answer: "CUDA" });
    assert.match(text, /scale_cuda\(at::Tensor x, int64_t n\)[^]*TORCH_LIBRARY_IMPL\(demo, CUDA, m\)/);
  });

  test("a file of stable blocks gets a boxed kernel", async () => {
    const text = await generate(newCppOperator, "STABLE_TORCH_LIBRARY(demo, m) {}\n", {
      answer: "f(Tensor x) -> Tensor",
    });
    assert.match(text, /f_cpu\(const torch::stable::Tensor& x\)[^]*TORCH_BOX\(&f_cpu\)/);
  });

  test("only free backends are offered, and a bad answer is explained", async () => {
    const { registry, file } = await openFixture({ "ops.cpp": EXISTING });
    const request = { file: file("ops.cpp"), op: "demo::scale" };
    assert.deepEqual(addCppKernel.question(request, registry).choices.slice(0, 2), ["CUDA", "MPS"]);
    for (const [generator, answer, message] of [
      [addCppKernel, "CPU", /already has/],
      [addCppKernel, "GPU", /not a dispatch key/],
      [newCppOperator, "f(double x) -> ()", /write `float`/],
      [newCppOperator, "scale(Tensor x) -> Tensor", /already defined/],
      [newCppOperator, "f(Future(int) x) -> ()", /no C\+\+ type/],
    ] as const) {
      assert.throws(
        () => generator.generate({ ...request, answer }, registry),
        (error) => error instanceof UserError && message.test(error.message),
      );
    }
  });
});
