import assert from "node:assert/strict";
import { parseCall } from "../../client/src/commands/call";

suite("a call as a person types it", () => {
  const nothing = { device: undefined, attrs: {}, requiresGrad: false, opset: undefined };
  const cases = {
    "": {},
    "CUDA requires_grad": { device: "CUDA", requiresGrad: true },
    "requires_grad=False, CPU": { device: "CPU" },
    "/device:GPU:0 T = half, Tidx=int32": { device: "/device:GPU:0", attrs: { T: "half", Tidx: "int32" } },
    "CPU T=[float, int32]": { device: "CPU", attrs: { T: "[float, int32]" } },
    "opset=17": { opset: 17 },
    "CPU GPU": { device: "CPU GPU" },
  };
  for (const [text, call] of Object.entries(cases)) {
    test(JSON.stringify(text), () => assert.deepEqual(parseCall(text), { ...nothing, ...call }));
  }
});
