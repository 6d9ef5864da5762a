import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/duplicate-fallback";

suite(CODE, () => {
  test("PyTorch's own count, but AutogradPrivateUse1's may be replaced", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY_IMPL(_, AutogradXLA, m) { m.fallback(f); }
    //                                      ^^^^^^^^^^ error torch/duplicate-fallback
    TORCH_LIBRARY_IMPL(_, AutogradPrivateUse1, m) { m.fallback(f); }
    TORCH_LIBRARY_IMPL(_, XLA, m) { if (eager) m.fallback(f); else m.fallback(g); }
  `));

  test("one of two is removed", async () => {
    const fixed = await applyFix(
      `
    //- ops.cpp
    TORCH_LIBRARY_IMPL(_, XLA, m) {
      m.fallback(f);
      m.fallback(g);
    }
  `,
      CODE,
    );
    assert.equal(fixed["ops.cpp"], "TORCH_LIBRARY_IMPL(_, XLA, m) {\n  m.fallback(f);\n}\n");
  });
});
