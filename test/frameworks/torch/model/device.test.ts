import assert from "node:assert/strict";
import { parseDevice, printDevice } from "../../../../server/src/frameworks/torch/model/device";

suite("devices", () => {
  test("a device is a type and an optional ordinal", () => {
    assert.deepEqual(parseDevice("cuda:1"), { type: "cuda", index: 1 });
    for (const text of ["cpu", "cuda:0", "privateuseone:127"]) assert.equal(printDevice(parseDevice(text)), text);
  });

  test("what torch.device refuses, or would wrap around, is refused", () => {
    for (const text of ["", "cuda:", "cuda:01", "cuda:-1", "cuda:+1", "cuda: 1", "cuda:1:2", "cuda:128", "metal"]) {
      assert.ok(parseDevice(text).problem, text);
    }
  });

  test("a near miss is named", () => assert.match(parseDevice("CUDA:0").problem, /Did you mean cuda\?/));
});
