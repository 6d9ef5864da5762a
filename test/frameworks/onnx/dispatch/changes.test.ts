import assert from "node:assert/strict";
import { linesOf } from "../../../support/changes";

const symbolic = (opset, name = "export") => ({
  "onnx_ops.py": `import torch\ndef ${name}(g, x): ...\ntorch.onnx.register_custom_op_symbolic("demo::scale", ${name}, ${opset})`,
});

suite("changes to ONNX exports", () => {
  test("a symbolic that starts later loses opsets", async () => {
    assert.deepEqual(await linesOf(symbolic(11), symbolic(13)), [
      "! demo::scale: ONNX symbolic export (opsets 11–20) replaced by export (opsets 13–20). An export at opsets 11–12 now finds none.",
    ]);
  });

  test("another function for the same opsets breaks nothing", async () => {
    assert.match((await linesOf(symbolic(11), symbolic(11, "better"))).join(), /^demo::scale: .* replaced by better/);
  });

  test("a translation is lost", async () => {
    const table = `import torch\ndef scale(x): ...
torch.onnx.export(model, args, custom_translation_table={torch.ops.demo.scale.default: scale})`;
    assert.deepEqual(await linesOf({ "export.py": table }, {}), [
      "! demo::scale.default: ONNX translation scale lost. An export now finds none.",
    ]);
  });
});
