import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/invalid-schema";

suite(CODE, () => {
  const broken = `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) {
      m.def("f(Tensor x, "
            "double eps, int64_t n"
    //       ^^^^^^ error torch/invalid-schema
            " bool b=true) -> void");
      m.impl("f", at::kCPU, f);
    }
  `;

  test("is placed on the word, through adjacent literals, and its kernels add nothing", () => checkFindings(broken));

  test("one fix mends every fault", async () => {
    assert.match((await applyFix(broken, CODE))["ops.cpp"], /"float eps, int n,"\n *" bool b=True\) -> \(\)"/);
  });

  test("def needs a schema or a kernel, and impl takes no schema", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY(demo, m) {
      m.def("f");
    //       ^ error torch/invalid-schema
      m.impl("f(Tensor x) -> Tensor", f);
    //         ^^^^ error torch/invalid-schema
    }
  `));
});
