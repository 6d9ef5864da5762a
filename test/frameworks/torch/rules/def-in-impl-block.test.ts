import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/def-in-impl-block";

suite(CODE, () => {
  const broken = `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) {}
    TORCH_LIBRARY_IMPL(demo, CPU, lib) {
      lib.def("f(Tensor x) -> Tensor");
    //^^^^^^^ error torch/def-in-impl-block
      lib.impl("f", f);
    }
  `;

  test("is the only finding about that op", () => checkFindings(broken));

  test("the definition moves to a fragment", async () => {
    assert.match((await applyFix(broken, CODE))["ops.cpp"], /\n\nTORCH_LIBRARY_FRAGMENT\(demo, lib\) \{\n {2}lib.def/);
  });
});
