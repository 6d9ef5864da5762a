import assert from "node:assert/strict";
import { coverageOf } from "../../../../server/src/workspace/queries/coverage";
import { openFixture } from "../../../support/fixture";
import { kernel, plain, rowsOf, SCALE, tensorflow } from "../support";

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

  test("a plug-in's tables say what it lacks, unless some of its kernels were not read", async () => {
    const own = kernel('.Device("NPU").TypeConstraint<float>("T")', "K", "Softsign");
    const rowsOnNpu = async (op, ...lines) => {
      const { registry } = await openFixture({ "a.cc": own, "b.cc": lines.join("\n") });
      return rowsOf(tensorflow.describe(op, "brief", registry)).filter((row) => row.startsWith("NPU"));
    };
    assert.match((await rowsOnNpu("Softsign")).at(-1), /^NPU \| T: .*double \| no kernel$/);
    assert.deepEqual(await rowsOnNpu("Softplus"), ["NPU | any | no kernel"]);
    assert.deepEqual(await rowsOnNpu("NoOp"), ["NPU | any | falls back on DEFAULT"]);
    const { registry } = await openFixture({ "a.cc": own });
    const verdictOn = (device) =>
      plain(tensorflow.resolve("Softplus", { device, attrs: { T: "float" } }, registry).sections[0].notes[0]);
    assert.match(verdictOn("NPU"), /^No kernel matches/);
    assert.match(verdictOn("MLU"), /^Unknown/);
    const unread = 'REGISTER_KERNEL_BUILDER(Name(OpName()).Device("NPU"), K);';
    assert.match((await rowsOnNpu("Softplus", unread)).join(), /^NPU \| any \| unknown/);
  });

  test("an op that only a test defines is left out, and one that the files only lower keeps its CPU kernels", async () => {
    const { workspace } = await openFixture({
      "a.cc": `${SCALE} REGISTER_XLA_OP(Name("Softsign").Device("XLA_CPU_JIT"), Lowering);`,
      "a_test.cc": 'REGISTER_OP("Probe"); REGISTER_XLA_OP(Name("Probe"), Lowering);',
    });
    const [{ rows, backends }] = coverageOf(workspace);
    assert.deepEqual(
      rows.map(({ op, cells }) => `${op} ${cells[backends.indexOf("CPU")].how}`),
      ["Scale raises", "Softsign native"],
    );
  });
});
