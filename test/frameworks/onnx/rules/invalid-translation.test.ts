import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const exporting = (lines) => `
  //- export.py
  import torch
  from torch.onnx._internal.exporter._torchlib._torchlib_registry import onnx_impl
  torch.library.define("demo::f", "(Tensor x) -> Tensor")
  torch.library.impl("demo::f", "default", kernel)
  def as_neg(x): ...
  ${lines}`;

const PACKET = "torch.onnx.export(m, x, custom_translation_table={torch.ops.demo.f: as_neg})";

suite("onnx/invalid-translation", () => {
  test("a target must be an overload", () =>
    checkFindings(
      exporting(`${PACKET}
  #                                                 ^^^^^^^^^^^^^^^^ error onnx/invalid-translation
  onnx_impl(torch.ops.demo.f)(as_neg)
  #^^^^^^^^^^^^^^^^^^^^^^^^^^ error onnx/invalid-translation
  torch.onnx.export(m, x, custom_translation_table={torch.ops.demo.f.default: as_neg})`),
    ));

  test("the TorchScript exporter does not look at the table", () =>
    checkFindings(
      exporting(`${PACKET.replace("x,", "x, dynamo=False,")}\n  ${PACKET.replace("})", "}, **options)")}`),
    ));

  test("the fix names the overload", async () => {
    const changed = await applyFix(exporting(PACKET), "onnx/invalid-translation");
    assert.match(changed["export.py"], /\{torch\.ops\.demo\.f\.default: as_neg\}/);
  });
});
