import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/ambiguous-autograd-other";

suite(CODE, () => {
  const beside = (key) => `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor", &dense); }
    TORCH_LIBRARY_IMPL(demo, ${key}, m) {
      m.impl("f", &special);
    //^^^^^^ warning torch/ambiguous-autograd-other
    }
  `;

  test("says what such tensors meet", async () => {
    assert.match((await checkFindings(beside("MkldnnCPU")))[0].message, /throw/);
    assert.match((await checkFindings(beside("SparseCPU")))[0].message, /composite kernel instead/);
  });

  test("is mended by an explicit kernel, or by one for AutogradOther", async () => {
    assert.match((await applyFix(beside("SparseCPU"), CODE))["ops.cpp"], /CompositeExplicitAutograd, &dense/);
    assert.match((await applyFix(beside("MkldnnCPU"), CODE, /AutogradOther/))["ops.cpp"], /\(demo, AutogradOther, m\)/);
  });
});
