import assert from "node:assert/strict";
import { applyFix, openFixture } from "../../../support/fixture";
import { findingsOf, node } from "../support";

const CODE = "ops-list/missing-entry";
const GRAPH = [node("Softmax", "DT_FLOAT"), node("Softmax", "DT_FLOAT"), node("NoOp")].join("\n");
const SOFTMAX = '["Softmax", "SoftmaxOp<CPUDevice, float>"]';

suite(CODE, () => {
  test("is reported once for a pair, and not for a default op", async () => {
    const findings = await findingsOf({ "m.pbtxt": GRAPH, "m_ops_list.txt": '[["Softmax", ""]]' });
    assert.deepEqual(
      findings.map(({ severity, message }) => `${severity} ${message}`),
      [`warning m_ops_list.txt lacks ${SOFTMAX}. The node "n" of m.pbtxt needs it.`],
    );
  });

  test("only the list of the same name beside the graph is compared", async () => {
    assert.deepEqual(await findingsOf({ "m.pbtxt": GRAPH, "other.ops_list": "[]", "sub/m.ops_list": "[]" }), []);
  });

  const additions = [
    ["between", '[\n\t["Const", ""],\n\t["_Send", ""]\n]', `[\n\t["Const", ""],\n\t${SOFTMAX},\n\t["_Send", ""]\n]`],
    ["first", '[["_Send", ""]]', `[${SOFTMAX}, ["_Send", ""]]`],
    ["alone", "[]", `[\n  ${SOFTMAX}\n]\n`],
  ];
  for (const [place, before, after] of additions) {
    test(`adds the entry ${place}`, async () => {
      assert.deepEqual(await applyFix({ "m.pbtxt": GRAPH, "m.ops_list": before }, CODE, /Add/), {
        "m.ops_list": after,
      });
    });
  }

  test("makes the list again", async () => {
    const changed = await applyFix({ "m.pbtxt": GRAPH, "m.ops_list": '[["Abs", ""]]' }, CODE, /again/);
    assert.deepEqual(
      JSON.parse(changed["m.ops_list"]).map(([op]) => op),
      ["NoOp", "Softmax", "_Recv", "_Send"],
    );
  });

  test("follows an edit of the graph", async () => {
    const { workspace, file } = await openFixture({ "m.pbtxt": GRAPH, "m.ops_list": `[${SOFTMAX}]` });
    assert.deepEqual(workspace.findings(), []);
    workspace.setText(file("m.pbtxt"), node("Softmax", "DT_DOUBLE"));
    await workspace.refresh();
    const [finding] = workspace.findings();
    assert.deepEqual([finding.code, finding.twin.file], [CODE, file("m.ops_list")]);
  });
});
