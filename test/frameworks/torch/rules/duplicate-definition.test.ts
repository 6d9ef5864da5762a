import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/duplicate-definition";

suite(CODE, () => {
  test("a repeat that brings its kernel is one finding", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY(demo, m) {
      m.def("f(Tensor x) -> Tensor", &f);
      m.def("f.out(Tensor x, Tensor(a!) out) -> ()", &f_out);
      m.def("f(Tensor x) -> Tensor", &f);
    //^^^^^ error torch/duplicate-definition
    }
  `));

  test("the arms of an if exclude each other", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY(demo, m) {
      if (wide()) m.def("f(Tensor x, int n) -> Tensor", &g); else m.def("f(Tensor x) -> Tensor", &f);
    }
  `));

  test("a registrar that has gone took its definitions with it", () =>
    checkFindings(`
    //- ops.cpp
    void try_each() {
      c10::RegisterOperators().op("demo::f", &f);
      c10::RegisterOperators().op("demo::f", &g);
      { auto m = MAKE_TORCH_LIBRARY(demo); m.def("g", &f); }
      { auto m = MAKE_TORCH_LIBRARY(demo); m.def("g", &g); }
    }
  `));

  test("one link of a chain is removed alone", async () => {
    const fixed = await applyFix(
      `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("f() -> ()").def("f() -> ()").def("g() -> ()"); }
  `,
      CODE,
    );
    assert.equal(fixed["ops.cpp"], `TORCH_LIBRARY(demo, m) { m.def("f() -> ()").def("g() -> ()"); }\n`);
  });

  test("another schema becomes an overload, and takes its kernel along", async () => {
    const fixed = await applyFix(
      `
    //- ops.cpp
    at::Tensor by_tensor(const at::Tensor& x, const at::Tensor& y);
    at::Tensor by_scalar(const at::Tensor& x, const at::Scalar& y);
    TORCH_LIBRARY(demo, m) {
      m.def("f(Tensor x, Tensor y) -> Tensor");
      m.def("f(Tensor x, Scalar y) -> Tensor");
      m.impl("f", at::kCPU, by_tensor);
      m.impl("f", at::kCUDA, by_scalar);
    }
  `,
      CODE,
    );
    assert.deepEqual(fixed["ops.cpp"].match(/"f[.\w]*/g), ['"f', '"f.Scalar', '"f', '"f.Scalar']);
  });
});
