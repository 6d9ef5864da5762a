import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { cc, kernel, SCALE } from "../support";

const CODE = "tf/unknown-host-memory-arg";

suite(CODE, () => {
  test("inputs and outputs can be kept on the host, but not attrs", () =>
    checkFindings(
      cc(`
      ${SCALE}
      ${kernel('.HostMemory("x").HostMemory("y")')}
      ${kernel('.Device(DEVICE_GPU).HostMemory("T")')}
      //^^^ error tf/unknown-host-memory-arg`),
    ));

  test("the name is changed to the nearest argument, or the call removed", async () => {
    const source = (call) => `REGISTER_OP("Scale").Input("x: float").Input("crop_size: int32");\n${kernel(call)}`;
    const broken = { "a.cc": source('.HostMemory("size")') };
    assert.deepEqual(await applyFix(broken, CODE), { "a.cc": source('.HostMemory("crop_size")') });
    assert.deepEqual(await applyFix(broken, CODE, /Remove/), { "a.cc": source("") });
  });

  test("one fix mends several names", async () => {
    const source = (calls) => ({ "a.cc": `${SCALE}\n${kernel(calls)}` });
    const faulty = source('.HostMemory("xs").HostMemory("Y")');
    const code = "tf/unknown-host-memory-arg";
    assert.deepEqual(await applyFix(faulty, code), source('.HostMemory("x").HostMemory("y")'));
    assert.deepEqual(await applyFix(faulty, code, /Remove/), source(""));
  });
});
