import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const HEADER = "backend: XLA\ncpp_namespace: demo\n";
const fixed = async (lists) =>
  (await applyFix({ "ops.yaml": HEADER + lists }, "torch/backend-yaml-conflict"))["ops.yaml"].slice(HEADER.length);

suite("torch/backend-yaml-conflict", () => {
  test("an op, or a variant of it, is in both lists", () =>
    checkFindings(`
      //- ops.yaml
      backend: XLA
      cpp_namespace: demo
      supported: [einsum]
      full_codegen: [abs]
      autograd:
        - einsum
      #   ^^^^^^ error torch/backend-yaml-conflict
        - abs.out
      #   ^^^^^^^ error torch/backend-yaml-conflict
    `));

  test("repeats, other overloads and other backends are no conflict", () =>
    checkFindings(`
      //- xla.yaml
      backend: XLA
      cpp_namespace: demo
      supported: [add.Tensor, add.Tensor, einsum]
      autograd: [add.Scalar]
      //- lazy.yaml
      backend: Lazy
      cpp_namespace: demo
      autograd: [einsum]
    `));

  test("the fix takes every mention out of supported", async () => {
    assert.equal(
      await fixed("supported:\n  - abs # slow\n  - mm\n  - abs\n  - abs_\nautograd: [abs]\n"),
      "supported:\n  - mm\nautograd: [abs]\n",
    );
    assert.match(await fixed("supported: [mm, abs, abs_]\nautograd: [abs]\n"), /^supported: \[mm,? ?\]\n/);
  });

  test("the last item goes with its key", async () => {
    assert.equal(await fixed("full_codegen:\n  - abs\nautograd: [abs]\n"), "autograd: [abs]\n");
  });
});
