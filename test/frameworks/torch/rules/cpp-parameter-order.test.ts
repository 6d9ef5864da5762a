import assert from "node:assert/strict";
import { checkFindings } from "../../../support/fixture";

suite("torch/parameter-order in C++", () => {
  test("names that have changed places are reported", async () => {
    const [{ message }] = await checkFindings(`
      //- ops.cpp
      void swapped(at::Tensor x, double high, double low_) {}
      void declared(at::Tensor x, double high, double low);
      TORCH_LIBRARY(demo, m) {
        m.def("a(Tensor x, float low, float high) -> ()", swapped);
      //^^^^^ warning torch/parameter-order
        m.def("b(Tensor x, float low, float high) -> ()", declared);
      //^^^^^ hint torch/parameter-order
      }
    `);
    assert.match(message, /high gets low and low_ gets high/);
  });

  test("other names, shifted names and a declaration's names are no fault", () =>
    checkFindings(`
      //- ops.cpp
      void other(at::Tensor a, at::Tensor) {}
      void shifted(at::Tensor input, at::Tensor self) {}
      void right(at::Tensor other, at::Tensor self);
      void right(at::Tensor self, at::Tensor other) {}
      TORCH_LIBRARY(demo, m) {
        m.def("a(Tensor self, Tensor other) -> ()", other);
        m.def("b(Tensor self, Tensor other) -> ()", shifted);
        m.def("c(Tensor self, Tensor other) -> ()", right);
      }
    `));

  test("where the types do not fit either, that is the finding", () =>
    checkFindings(`
      //- ops.cpp
      void f(double by, at::Tensor x) {}
      TORCH_LIBRARY(demo, m) { m.def("f(Tensor x, float by) -> ()", f); }
      //                       ^^^^^ error torch/signature-mismatch
    `));
});
