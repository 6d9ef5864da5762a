import assert from "node:assert/strict";
import { parseCall } from "../../server/src/core/answers/op-call";

suite("a call as a person types it", () => {
  const cases = {
    "": {},
    "CUDA requires_grad": { device: "CUDA", requiresGrad: true },
    "requires_grad=False, CPU": { device: "CPU", requiresGrad: false },
    "/device:GPU:0 T = half, Tidx=int32": { device: "/device:GPU:0", attrs: { T: "half", Tidx: "int32" } },
    "CPU T=[float, int32]": { device: "CPU", attrs: { T: "[float, int32]" } },
    "cpu cuda:1 autocast inference_mode": { device: ["cpu", "cuda:1"], autocast: true, inferenceMode: true },
    "opset=17": { opset: 17 },
  };
  for (const [text, call] of Object.entries(cases)) {
    test(JSON.stringify(text), () => assert.deepEqual(parseCall(text), call));
  }

  test("a call that cannot be meant is refused with the reason", () => {
    assert.throws(() => parseCall("opset=new"), /whole number/);
    assert.throws(() => parseCall("CPU T=half T=float"), /T already has a value/);
    assert.throws(() => parseCall("CPU requires_grad=maybe"), /neither true nor false/);
  });
});
