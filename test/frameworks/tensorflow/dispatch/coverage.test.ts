import assert from "node:assert/strict";
import { openFixture } from "../../../support/fixture";
import { kernel, SCALE, tensorflow } from "../support";

async function coverage(...lines) {
  const rows = tensorflow.coverage((await openFixture({ "a.cc": lines.join("\n") })).registry);
  const show = ({ state, types = [] }) => [state, ...types].join(" ");
  return Object.fromEntries(
    rows.map(({ op, cells }) => [op, Object.entries(cells).map(([device, cell]) => `${device}: ${show(cell)}`)]),
  );
}

suite("TensorFlow's coverage", () => {
  test("a cell has the types that can run", async () => {
    const rows = await coverage(
      SCALE,
      kernel('.TypeConstraint("T", {DT_FLOAT, DT_HALF})'),
      kernel(".Device(DEVICE_DEFAULT)"),
    );
    assert.deepEqual(rows, { Scale: ["CPU: own float", "GPU: inherited float double int32"] });
  });

  test("a plug-in's device is held against every built-in op", async () => {
    const rows = await coverage(kernel('.Device("NPU").TypeConstraint<float>("T")', "K", "Softsign"));
    assert.deepEqual(rows.Softsign.slice(1), ["GPU: unknown", "NPU: own float"]);
    assert.deepEqual([rows.Softplus[2], rows.NoOp[2]], ["NPU: none", "NPU: inherited"]);
  });
});
