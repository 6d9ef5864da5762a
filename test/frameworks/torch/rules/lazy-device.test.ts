import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../../support/fixture";

const CODE = "torch/lazy-device";

suite(CODE, () => {
  const converting = (statements, before = "") => `
    //- device.cpp
    ${before}
    auto place() { ${statements} }
  `;

  test("a constant device that is not lazy gets c10::kLazy where it is made", async () => {
    const fixed = await applyFix(
      converting("c10::Device d(c10::DeviceType::XLA, 1); return atenDeviceToBackendDevice(d);"),
      CODE,
    );
    assert.match(fixed["device.cpp"], /d\(c10::kLazy, 1\)/);
    const spelled = await applyFix(
      converting(`return torch::lazy::atenDeviceToBackendDevice(c10::Device("cuda:2"));`),
      CODE,
    );
    assert.match(spelled["device.cpp"], /"lazy:2"/);
  });

  test("a constant that others may use stays as it is", async () => {
    const fixed = await applyFix(
      converting("return atenDeviceToBackendDevice(kHost);", "const c10::Device kHost{c10::kCPU};"),
      CODE,
    );
    assert.match(fixed["device.cpp"], /kHost\{c10::kCPU\}[^]*Device\(c10::Device\(c10::kLazy\)\)/);
  });

  test("a device that may have changed is not judged", () =>
    checkFindings(
      converting(
        "c10::Device d(c10::kCPU); if (on) d = pick(); atenDeviceToBackendDevice(d); atenDeviceToBackendDevice(current);",
        "c10::Device current(c10::kCPU);",
      ),
    ));

  test("each conversion of a constant describes its result", async () => {
    const { workspace, registry, file } = await openFixture(
      converting("atenDeviceToBackendDevice({c10::kLazy, 3}); backendDeviceToAtenDevice(BackendDevice(type, 5));"),
    );
    const [forward, back] = workspace
      .factsIn(file("device.cpp"))
      .map(({ topic, fact }) => JSON.stringify(topic.describe(fact, registry)));
    assert.match(forward, /Unknown3/);
    assert.match(back, /lazy:5/);
  });
});
