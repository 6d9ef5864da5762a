import assert from "node:assert/strict";
import { checkFindings } from "../../../support/fixture";
import { script } from "../support";

suite("onnx/overridden-symbolic", () => {
  test("it names the opsets that are covered, and those that are not", async () => {
    const [finding] = await checkFindings(
      script(`
      register_custom_op_symbolic("aten::softmax", f, 9)
      #^^^ info onnx/overridden-symbolic
    `),
    );
    assert.match(finding.message, /at opsets 7–12, but not at 13–20\.$/);
  });

  test("a loop over opsets is one finding", () =>
    checkFindings(
      script(`
      for opset in range(1, 21):
          register_custom_op_symbolic("aten::silu", f, opset)
      #   ^^^ info onnx/overridden-symbolic
    `),
    ));

  test("filling a gap replaces nothing", () =>
    checkFindings(script(`register_custom_op_symbolic("aten::stft", f, 11)`)));
});
