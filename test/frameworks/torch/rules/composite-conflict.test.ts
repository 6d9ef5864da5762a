import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/composite-conflict";

suite(CODE, () => {
  const both = `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor", &plain, {at::Tag::pointwise}); }
    TORCH_LIBRARY_IMPL(demo, DefaultBackend, m) { m.impl("f", &fused); }
    //                                            ^^^^^^ warning torch/composite-conflict
  `;

  test("a kernel with no key meets an explicit one under its old name", () => checkFindings(both));

  test("the keyless kernel gets a key", async () => {
    assert.match(
      (await applyFix(both, CODE, /CPU/))["ops.cpp"],
      /", torch::dispatch\(c10::DispatchKey::CPU, &plain\), \{/,
    );
  });

  test("the kernel of a def with tags is not removed with the definition", async () => {
    const fixed = await applyFix(both, CODE, /Remove the CompositeImplicit/);
    assert.match(fixed["ops.cpp"], /m.def\("f\(Tensor x\) -> Tensor", \{at::Tag::pointwise\}\);/);
  });
});
