import assert from "node:assert/strict";
import {
  EXPLICIT,
  IMPLICIT,
  autogradKeyOf,
  cppDeviceKey,
  cppKey,
  currentKey,
} from "../../../../server/src/frameworks/torch/model/keys";

suite("dispatch keys", () => {
  test("C++ synonyms give today's name", () => {
    assert.deepEqual(["DefaultBackend", "Autocast", "PrivateUse2_PreAutograd", "Math", "cuda"].map(cppKey), [
      EXPLICIT,
      "AutocastCUDA",
      "AutogradPrivateUse2",
      undefined,
      undefined,
    ]);
  });

  test("Math lives on only as an old name", () => assert.equal(currentKey("Math"), IMPLICIT));

  test("a C++ device type has a key, and a layer is no device", () => {
    assert.deepEqual(["kCUDA", "PrivateUse1", "kAutograd"].map(cppDeviceKey), ["CUDA", "PrivateUse1", undefined]);
  });

  test("HIP, VE and devices that are no backend carry AutogradOther", () => {
    assert.deepEqual(
      ["SparseCUDA", "HIP", "VE", "Vulkan"].map((key) => autogradKeyOf(key)),
      ["AutogradCUDA", "AutogradOther", "AutogradOther", "AutogradOther"],
    );
  });
});
