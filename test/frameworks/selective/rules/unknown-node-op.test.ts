import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../../support/fixture";
import { findingsOf, node } from "../support";

suite("graph/unknown-op", () => {
  test("a node names an op or a library function", () =>
    checkFindings(`
      //- m.pbtxt
      node { name: "a" op: "window" }
      library { function { signature { name: "window" }
        node_def { name: "b" op: "Nowhere" }
        #                        ^^^^^^^^^ error graph/unknown-op
      } }
    `));

  test("changes to the nearest op", async () => {
    const changed = await applyFix({ "m.pbtxt": node("Softmux", "DT_FLOAT") }, "graph/unknown-op");
    assert.deepEqual(changed, { "m.pbtxt": node("Softmax", "DT_FLOAT") });
  });

  test("offers no op that has no kernel for the node", async () => {
    const [{ message, fixes }] = await findingsOf({ "m.pbtxt": node("Softmux", "DT_STRING") });
    assert.match(message, /Did you mean Softmax\?/);
    assert.deepEqual(fixes, []);
  });

  test("other messages are left alone, even with nodes", async () => {
    const { workspace } = await openFixture({
      "labels.pbtxt": 'item { id: 1 op: "Nowhere" }',
      "history.pbtxt": 'op { name: "Nowhere" }',
      "mediapipe.pbtxt": 'input_stream: "in"\nnode { calculator: "Scale" input_stream: "in" ',
    });
    assert.deepEqual([workspace.findings(), workspace.unread()], [[], []]);
  });

  test("a graph is found below a long comment", async () => {
    const [finding] = await findingsOf({ "m.pbtxt": "# A licence.\n".repeat(2000) + node("Nowhere") });
    assert.equal(finding.code, "graph/unknown-op");
  });

  test("in broken text, whole nodes are judged and the rest is unread", async () => {
    const library = 'library { function { signature { name: "window" } } }';
    const text = [node("Nowhere"), node("window"), 'node { op: "Sof', library].join("\n");
    const { workspace, textAt } = await openFixture({ "m.pbtxt": text });
    assert.deepEqual(
      workspace.findings().map(({ span }) => textAt(span)),
      ['"Nowhere"'],
    );
    assert.match(workspace.unread()[0].reason, /the string is never closed/);
  });

  test("says nothing in a part of TensorFlow's tree that lacks its ops", async () => {
    const files = { "tensorflow/core/framework/op_kernel.cc": "", "m.pbtxt": node("Softmax", "DT_FLOAT") };
    assert.deepEqual(await findingsOf(files), []);
  });
});
