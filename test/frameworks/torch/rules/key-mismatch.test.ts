import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/key-mismatch";

suite(CODE, () => {
  const broken = `
    //- ops.cpp
    TORCH_LIBRARY_IMPL(other, CPU, m) {
      m.impl("f", torch::dispatch(c10::DispatchKey::CPU, f));
    #ifdef WITH_CUDA
      m.impl("f", torch::kCUDA, g);
    //^^^^^^ error torch/key-mismatch
    #endif
    } // CPU
  `;

  test("repeating the block's key is fine, another is not", () => checkFindings(broken));

  test("the call moves to its own block, under the same #ifdef", async () => {
    assert.equal(
      (await applyFix(broken, CODE))["ops.cpp"],
      `TORCH_LIBRARY_IMPL(other, CPU, m) {
  m.impl("f", torch::dispatch(c10::DispatchKey::CPU, f));
} // CPU

#ifdef WITH_CUDA
TORCH_LIBRARY_IMPL(other, CUDA, m) {
  m.impl("f", torch::kCUDA, g);
}
#endif
`,
    );
  });
});
