import assert from "node:assert/strict";
import {
  DEFAULT_BACKEND_DEVICE,
  printBackendDevice,
  toAtenDevice,
  toBackendDevice,
} from "../../../../server/src/frameworks/torch/model/lazy-device";

const device = (value, ordinal, name = "Unknown") => ({ type: { value, name }, ordinal });

suite("lazy backend devices", () => {
  test("the default has type 0 and ordinal 0, and prints as Unknown0", () => {
    assert.deepEqual(DEFAULT_BACKEND_DEVICE, device(0, 0));
    assert.equal(printBackendDevice(DEFAULT_BACKEND_DEVICE), "Unknown0");
  });

  test("a named type is joined with the ordinal", () => assert.equal(printBackendDevice(device(1, 3, "TPU")), "TPU3"));

  test("a lazy device converts to the default type, with its own index or the default ordinal", () => {
    assert.deepEqual(toBackendDevice({ type: "lazy", index: 1 }), device(0, 1));
    assert.deepEqual(toBackendDevice({ type: "lazy" }), device(0, 0));
  });

  test("no other device converts", () => {
    for (const type of ["cpu", "xla", "cuda"]) assert.equal(toBackendDevice({ type, index: 0 }), undefined);
  });

  test("every type converts back to lazy", () => {
    assert.deepEqual(toAtenDevice(device(3, 1, "TPU")), { type: "lazy", index: 1 });
  });
});
