import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/namespace-mismatch";

suite(CODE, () => {
  const kernelFor = (name) => `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("demo::f(Tensor x) -> Tensor"); }
    TORCH_LIBRARY_IMPL(demo, XLA, m) {
      m.impl("${name}", f);
    //^^^^^^ error torch/namespace-mismatch
    }
  `;

  test("a stray prefix is dropped where the op is the block's own", async () => {
    await checkFindings(kernelFor("deno::f"));
    assert.match((await applyFix(kernelFor("deno::f"), CODE))["ops.cpp"], /m.impl\("f", f\)/);
  });

  test("a kernel for another namespace's op moves there", async () => {
    assert.match(
      (await applyFix(kernelFor("aten::relu"), CODE))["ops.cpp"],
      /\(aten, XLA, m\) \{\n {2}m.impl\("aten::relu"/,
    );
  });
});
