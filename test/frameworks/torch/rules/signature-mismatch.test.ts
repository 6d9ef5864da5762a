import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../../support/fixture";

const CODE = "torch/signature-mismatch";

suite(CODE, () => {
  const op = (schema, declaration) => `
    //- ops.cpp
    using at::Tensor;
    ${declaration}
    TORCH_LIBRARY(demo, m) { m.def("${schema}"); }
    TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("f", TORCH_FN(f)); }
  `;
  const messages = async (fixture) =>
    (await openFixture(fixture)).workspace
      .findings()
      .map(({ code, message }) => `${code} ${message}`)
      .join();

  for (const [schema, declaration] of [
    [
      "f(Tensor x, SymInt n, SymInt[2]? s) -> Tensor",
      "Tensor f(c10::DispatchKeySet ks, Tensor x, int64_t n, at::OptionalIntArrayRef s);",
    ],
    [
      "f(Tensor(a!) x, Tensor?[] i, str? s) -> (Tensor(a!), int[])",
      "std::tuple<Tensor&, std::vector<int64_t>> f(Tensor& x, const c10::List<c10::optional<Tensor>>& i, std::optional<std::string> s);",
    ],
    [
      "f(Tensor x, bool[3] m, Generator? g, ScalarType t) -> ()",
      "void f(Tensor const& x, std::array<bool, 3> m, at::Generator g, torch::Dtype t);",
    ],
    ["f(Tensor x, SymInt a, SymInt b) -> Tensor", "Tensor f(const Tensor& x, c10::SymInt a, const c10::SymInt& b);"],
    ["f(Tensor x, int n) -> (Tensor, Tensor)", "Pair f(const Tensor& x, index_t n);"],
    ["f(Tensor x, int n) -> Tensor", "Tensor f(const Tensor& x); Tensor f(const Tensor& x, double n);"],
    ["f(Tensor x, int n) -> Tensor", "template <class T = int64_t> Tensor f(T n);"],
    ["f(Tensor x, int a, int b) -> Tensor", "Tensor f(const Tensor& x, SHAPE_ARGUMENTS);"],
  ]) {
    test(`nothing is claimed of ${declaration}`, () => checkFindings(op(schema, declaration)));
  }

  for (const [schema, declaration, expected] of [
    [
      "f(Tensor x, int n) -> Tensor",
      "Tensor f(const Tensor& x, c10::SymInt n);",
      /takes `c10::SymInt` where the schema has `int n`/,
    ],
    ["f(Tensor x, ScalarType t) -> Tensor", "Tensor f(const Tensor& x, int64_t t);", /`ScalarType t`/],
    ["f(Tensor x, int? n) -> Tensor", "using Count = int64_t; Tensor f(const Tensor& x, Count n);", /`int\? n`/],
    ["f(Tensor x, SymInt n) -> Tensor", "Tensor f(const Tensor& x, const c10::SymInt& n);", /`c10::SymInt`, by value/],
    ["f(Tensor x) -> SymInt", "int64_t f(const Tensor& x);", /returns `int64_t`/],
    ["f(Tensor x) -> (Tensor, Tensor)", "std::vector<Tensor> f(const Tensor& x);", /`\(Tensor, Tensor\)`/],
    ["f(Tensor x) -> float", "float f(const Tensor& x);", /use `double`/],
    ["f(Tensor x) -> Tensor", "void f();", /takes 0 arguments/],
  ] as const) {
    test(`${declaration} is refused for ${schema}, and a declaration alone is not rewritten`, async () => {
      assert.match(await messages(op(schema, declaration)), expected);
      await assert.rejects(applyFix(op(schema, declaration), CODE, /types/), /no fix/);
    });
  }

  test("int and float are widened in the declaration and in the definition beside it", async () => {
    const fixed = await applyFix(
      `
    //- gain.h
    at::Tensor gain(const at::Tensor& x, int n, float by = 1);
    //- gain.cpp
    #include "gain.h"
    at::Tensor gain(const at::Tensor& x, int n, float by) { return x; }
    //- ops.cpp
    #include "gain.h"
    TORCH_LIBRARY(demo, m) { m.def("gain", &gain); }
  `,
      CODE,
    );
    assert.match(fixed["gain.h"], /int64_t n, double by = 1/);
    assert.match(fixed["gain.cpp"], /int64_t n, double by\)/);
  });

  test("the schema follows the kernel, and keeps its marks, defaults and layout", async () => {
    const fixed = await applyFix(
      op(`f(Tensor! out,   int n=1"\n    "   ) -> ()`, "void f(Tensor& out, int64_t n, double scale);"),
      CODE,
      /schema/,
    );
    assert.match(fixed["ops.cpp"], /"f\(Tensor! out, {3}int n=1"\n", \*, float scale\) -> \(\)"/);
  });

  const pair = `
    //- ops.cpp
    at::Tensor on_cpu(const at::Tensor& x, int64_t n);
    at::Tensor on_cuda(at::Tensor x, const int64_t n) { return x; }
    at::Tensor on_meta(at::Tensor x, c10::SymInt n);
    TORCH_LIBRARY(demo, m) {
      m.def("f(Tensor x, SymInt n) -> Tensor");
      m.impl("f", at::kCPU, on_cpu);
      m.impl("f", at::kMeta, on_meta);
      m.impl("f", at::kCUDA, on_cuda);
    //^^^^^^ error torch/signature-mismatch
    }
  `;

  test("an op's kernels share one C++ type, symbolic ones apart", async () => {
    await checkFindings(pair);
    assert.match((await applyFix(pair, CODE))["ops.cpp"], /on_cuda\(const at::Tensor& x, const int64_t n\)/);
  });

  test("a kernel for an aten op must borrow its tensors as PyTorch's own do", async () => {
    const fixed = await applyFix(
      `
    //- ops.cpp
    at::Tensor relu(at::Tensor x) { return x; }
    TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("relu", relu); }
  `,
      CODE,
    );
    assert.match(fixed["ops.cpp"], /relu\(const at::Tensor& x\)/);
  });

  test("a kernel for an aten op must pass the tensors that it writes to as PyTorch's own do", () =>
    checkFindings(`
    //- ops.cpp
    at::Tensor& by_reference(at::Tensor& x);
    at::Tensor& by_const(const at::Tensor& x);
    at::Tensor returns_copy(at::Tensor& x);
    const at::Tensor& resize(const at::Tensor& x, const at::Tensor& like);
    at::Tensor& resize_by_reference(at::Tensor& x, const at::Tensor& like);
    TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
      m.impl("relu_", by_reference);
      m.impl("abs_", by_const);
    //^^^^^^ error torch/signature-mismatch
      m.impl("neg_", returns_copy);
    //^^^^^^ error torch/signature-mismatch
      m.impl("resize_as_sparse_", resize);
    }
    TORCH_LIBRARY_IMPL(aten, XLA, m) { m.impl("resize_as_sparse_", resize_by_reference); }
    //                                 ^^^^^^ error torch/signature-mismatch
  `));

  test("the fix for an aten op mends the result too", async () => {
    const block = 'TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("relu_", relu); }';
    const fixed = await applyFix(
      { "ops.cpp": `const at::Tensor& relu(const at::Tensor& x) { return x; }\n${block}` },
      CODE,
    );
    assert.equal(fixed["ops.cpp"], `at::Tensor& relu(at::Tensor& x) { return x; }\n${block}`);
  });

  test("no kernel fits a Generator without a question mark", async () => {
    const source = (type: string) =>
      `void f(at::Tensor x, at::Generator g);\nTORCH_LIBRARY(demo, m) { m.def("f(Tensor x, ${type} g) -> ()", f); }`;
    assert.deepEqual(await applyFix({ "ops.cpp": source("Generator") }, CODE), { "ops.cpp": source("Generator?") });
  });

  test("a schema of the bundled catalog that other releases may have otherwise gives only a hint", () =>
    checkFindings(`
    //- ops.cpp
    at::Tensor all_reduce(const at::Tensor& x, std::string how, std::string group);
    at::Tensor add(const at::Tensor& x, const at::Tensor& y);
    TORCH_LIBRARY_IMPL(_c10d_functional, XLA, m) { m.impl("all_reduce", all_reduce); }
    //                                             ^^^^^^ hint torch/signature-mismatch
    TORCH_LIBRARY_IMPL(aten, XLA, m) { m.impl("add.Tensor", add); }
    //                                 ^^^^^^ error torch/signature-mismatch
  `));

  test("a lambda is checked, and so is the function in a TORCH_BOX", () =>
    checkFindings(`
    //- ops.cpp
    Tensor boxed(Tensor x, int64_t extra);
    TORCH_LIBRARY(demo, m) {
      m.def("f(Tensor x) -> Tensor", [](const at::Tensor& x, bool extra) { return x; });
    //^^^^^ error torch/signature-mismatch
    }
    STABLE_TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("f", TORCH_BOX(&boxed)); }
    //                                        ^^^^^ error torch/signature-mismatch
  `));

  test("a file's own Scalar is not PyTorch's, and a schema under an assumed #else may not be the one built", () =>
    checkFindings(`
    //- own.cpp
    using Scalar = double;
    at::Tensor scale(const at::Tensor& x, Scalar by);
    TORCH_LIBRARY(own, m) { m.def("scale(Tensor x, float by) -> Tensor", scale); }
    //- release.cpp
    at::Tensor pad(const at::Tensor& x, c10::SymInt by);
    TORCH_LIBRARY(release, m) {
    #if TORCH_VERSION_MAJOR >= 2
      m.def("pad(Tensor x, SymInt by) -> Tensor");
    #else
      m.def("pad(Tensor x, int by) -> Tensor");
    #endif
      m.impl("pad", torch::kCPU, pad);
    }
    `));
});
