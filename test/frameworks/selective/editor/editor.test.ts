import assert from "node:assert/strict";
import { selective } from "../../../../server/src/frameworks/selective";
import { entries, nodes } from "../../../../server/src/frameworks/selective/model/facts";
import { applyEdits, openFixture } from "../../../support/fixture";
import { plain } from "../../tensorflow/support";
import { node } from "../support";

async function hover(files, topic) {
  const { registry } = await openFixture(files);
  const { sections } = topic.describe(registry.get(topic, "Softmax")[0], registry);
  const rows = sections.flatMap((section) => section.rows ?? []).map((row) => row.map(plain).join(" | "));
  return { verdict: plain(sections[0].notes[0]), marked: rows.filter((row) => row.includes("←")) };
}

async function completion(name, text) {
  const { cursor, registry } = await openFixture(`//- ${name}\n${text}`);
  const found = selective.complete(cursor, registry);
  return (
    found && { typed: cursor.text.slice(found.start, cursor.offset), labels: found.items.map(({ label }) => label) }
  );
}

suite("ops lists and graphs in the editor", () => {
  test("hover on a node marks its kernel", async () => {
    const { verdict, marked } = await hover({ "m.pbtxt": node("Softmax", "DT_DOUBLE") }, nodes);
    assert.match(verdict, /gets SoftmaxOp<CPUDevice, double>/);
    assert.equal(marked.length, 1);
    assert.match(marked[0], /^CPU \| T: double \| SoftmaxOp<CPUDevice, double>/);
  });

  test("hover says why a node is left out", async () => {
    const { verdict, marked } = await hover({ "m.pbtxt": node("Softmax", "DT_FLOAT", 'device: "cpu:0"') }, nodes);
    assert.match(verdict, /leaves this node out: its device "cpu:0"/);
    assert.deepEqual(marked, []);
  });

  test("hover on an entry marks its class", async () => {
    const { marked } = await hover({ "a.ops_list": '[["Softmax", "SoftmaxOp<CPUDevice,float>"]]' }, entries);
    assert.match(marked.join(), /^CPU \| T: float \| SoftmaxOp<CPUDevice, float>/);
  });

  test("entries and nodes give the place of the op's name, for rename", async () => {
    const { registry, textAt } = await openFixture({ "a.ops_list": '[["Abs", ""]]', "m.pbtxt": "node { op: 'Abs' }" });
    const facts = [...registry.get(entries, "Abs"), ...registry.get(nodes, "Abs")];
    assert.deepEqual(
      facts.map(({ nameSpan }) => textAt(nameSpan)),
      ["Abs", "Abs"],
    );
  });

  test("completes an entry's op, then its classes", async () => {
    const op = await completion("a.ops_list", '[["Abs", ""], ["Soft$0');
    assert.ok(op.typed === "Soft" && op.labels.includes("Softmax"));
    const kernel = await completion("a.ops_list", '[["Softmax",\n "SoftmaxOp<CPUDevice, $0"]]');
    assert.equal(kernel.typed, "SoftmaxOp<CPUDevice, ");
    assert.ok(kernel.labels.includes("SoftmaxOp<CPUDevice, float>") && !kernel.labels.includes("ConstantOp"));
  });

  test("completes a node's op with ops and library functions", async () => {
    const text = 'library { function { signature { name: "window" } } }\nnode {\n  op: "w$0"\n}';
    const { typed, labels } = await completion("m.pbtxt", text);
    assert.ok(typed === "w" && labels.includes("window") && labels.includes("Where"));
  });

  test("completes nowhere else", async () => {
    const places = [
      ["a.ops_list", '[["Abs"$0, ""]]'],
      ["a.ops_list", '[["Abs", ""$0]]'],
      ["a.json", '[["$0'],
      ["m.pbtxt", 'node { name: "$0'],
      ["m.pbtxt", 'node { # op: "$0'],
      ["m.pbtxt", 'item { op: "$0'],
    ];
    for (const [name, text] of places) assert.equal(await completion(name, text), undefined, text);
  });

  test("sorts a list and removes its repeats, then offers nothing more", async () => {
    const files = { "a.ops_list": '[["_Send", "SendOp"], ["Abs", null], ["_Send", "SendOp"]]' };
    const { workspace, registry, root, file } = await openFixture(files);
    const [{ edits }] = selective.actions(file("a.ops_list"), registry);
    const changed = await applyEdits(workspace, root, edits);
    assert.deepEqual(changed, { "a.ops_list": '[\n  ["Abs", ""],\n  ["_Send", "SendOp"]\n]\n' });
    assert.deepEqual(selective.actions(file("a.ops_list"), registry), []);
  });

  test("does not sort a broken list, which would lose what it cannot read", async () => {
    const { registry, file } = await openFixture({ "a.ops_list": '[["Neg", ""], ["Abs", ""], ["Exp"]]' });
    assert.deepEqual(selective.actions(file("a.ops_list"), registry), []);
  });
});
