import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { script } from "../support";

const fixed = async (body) => (await applyFix(script(body), "onnx/shadowed-symbolic"))["export.py"];

suite("onnx/shadowed-symbolic", () => {
  test("another function is nearer to every export, or none goes that high", () =>
    checkFindings(
      script(`
      register_custom_op_symbolic("::silu", f, 1)
      #^^^ warning onnx/shadowed-symbolic
      register_custom_op_symbolic("demo::a", f, 23)
      #^^^ warning onnx/shadowed-symbolic
    `),
    ));

  test("opset 1 is fine alone, and beside the same function at 9", () =>
    checkFindings(
      script(`
      register_custom_op_symbolic("demo::a", f, 1)
      register_custom_op_symbolic("demo::b", f, 1)
      register_custom_op_symbolic("demo::b", f, 9)
    `),
    ));

  test("the fix repeats a call for each of the built-in's opsets", async () => {
    const text = await fixed(`register_custom_op_symbolic("::softmax", f, 1)`);
    assert.deepEqual(text.match(/"::softmax", f, \d+/g), ['"::softmax", f, 9', '"::softmax", f, 13']);
  });

  test("and gives a decorator a list", async () => {
    assert.match(
      await fixed(`@custom_onnx_symbolic("aten::softmax", 1)\ndef mine(g, x): ...`),
      /softmax", \[9, 13\]\)/,
    );
  });
});
