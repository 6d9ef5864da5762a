import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { script } from "../support";

suite("onnx/invalid-name", () => {
  for (const name of ["relu", "demo::a.out", "com.example::a", "onnx::Relu", "demo::*", "demo::2d", "a::b::c"]) {
    test(`the public function refuses ${name}`, () =>
      checkFindings(
        script(`
        register_custom_op_symbolic("${name}", f, 9)
        #                            ^^ error onnx/invalid-name
      `),
      ));
  }

  test("a decorator refuses only a name without a domain", () =>
    checkFindings(
      script(`
      @onnx_symbolic("com.example::a", 9)
      @onnx_symbolic("demo::*", 9)
      @onnx_symbolic("relu", 9)
      #               ^^^^ error onnx/invalid-name
      def mine(g, x): ...
    `),
    ));

  for (const [written, meant] of [
    ["unheard", "aten::unheard"],
    ["demo::a.default", "demo::a"],
    ["scale", "demo::scale"],
    ["demo.scale", "demo::scale"],
  ]) {
    test(`the fix turns ${written} into ${meant}`, async () => {
      const body = `torch.library.define("demo::scale", "(Tensor x) -> Tensor")\nregister_custom_op_symbolic("${written}", f, 9)`;
      const changed = await applyFix(script(body), "onnx/invalid-name");
      assert.ok(changed["export.py"].includes(`symbolic("${meant}", f, 9)`));
    });
  }
});
