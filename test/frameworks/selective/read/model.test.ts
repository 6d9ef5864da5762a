import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { Writer } from "protobufjs";
import { UserError } from "../../../../server/src/core/errors";
import { readModel } from "../../../../server/src/frameworks/selective/read/model";
import { fuzzRuns } from "../../../support/fuzz";

const recorded = (name) => readFileSync(path.join(__dirname, "../../../recorded/graphs", name));
const field = (id, bytes) =>
  Buffer.from(
    Writer.create()
      .uint32(id * 8 + 2)
      .bytes(bytes)
      .finish(),
  );
const read = (content, format?) => readModel("m", Buffer.from(content), format);
const nodesOf = (content) =>
  read(content).graph.nodes.map(({ name, op, device, inFunction, attrs }) => ({
    name,
    op,
    device,
    inFunction,
    attrs: Object.fromEntries(attrs),
  }));

suite("reading a model", () => {
  for (const name of ["attrs", "control_flow", "pipeline", "devices"]) {
    test(`the text and the binary form of ${name} give the same nodes`, () => {
      assert.deepEqual(nodesOf(recorded(`${name}.pbtxt`)), nodesOf(recorded(`${name}.pb`)));
    });
  }

  test("a MetaGraphDef and a SavedModel give their graph's nodes", () => {
    const graph = recorded("control_flow.pb");
    const meta = Buffer.concat([field(1, field(4, Buffer.from("serve"))), field(2, graph)]);
    const savedModel = Buffer.concat([Buffer.from([8, 1]), field(2, meta)]);
    const metaText = `meta_info_def { tags: "serve" } graph_def { ${recorded("control_flow.pbtxt")} }`;
    const savedModelText = `saved_model_schema_version: 1\nmeta_graphs { ${metaText} }`;
    for (const model of [meta, savedModel, metaText, savedModelText]) assert.deepEqual(nodesOf(model), nodesOf(graph));
  });

  test("every MetaGraph of a SavedModel counts", () => {
    const metas = ["Abs", "Neg"].map((op) => `meta_graphs { graph_def { node { op: "${op}" } } }`);
    assert.deepEqual(
      nodesOf(metas.join("\n")).map(({ op }) => op),
      ["Abs", "Neg"],
    );
  });

  test("a byte order mark and CRLF change nothing", () => {
    const saved = (name) => `\uFEFF${recorded(name).toString().replaceAll("\n", "\r\n")}`;
    assert.deepEqual(nodesOf(saved("bias.pbtxt")), nodesOf(recorded("bias.pb")));
    assert.equal(read(saved("one.json"), "ops_list").pairs[0].op, "Softplus");
  });

  test("an unknown field is skipped with a word", () => {
    const { warnings } = read(`node { op: "Abs" }\nnod { op: "Neg" }\nnod { op: "Exp" }`);
    assert.deepEqual(warnings, ["m:2:1: Skipped the unknown field nod, here and further on."]);
  });

  const refusals = [
    ["no bytes", "", "rawproto", /m is empty/],
    ["text given as binary", recorded("bias.pbtxt"), "rawproto", /Use --proto_fileformat textproto/],
    ["binary given as text", recorded("bias.pb"), "textproto", /Use --proto_fileformat rawproto/],
    ["a list given as text", recorded("one.json"), "textproto", /Use --proto_fileformat ops_list/],
    ["a cut binary graph", recorded("lstm.pb").subarray(0, 9001), "rawproto", /truncated or damaged/],
    ["a cut text graph", 'node {\n  op: "Abs"\n', "textproto", /m:1:6: .* node is never closed/],
    ["another text message", 'item { id: 1 name: "speech" }', "textproto", /is no GraphDef/],
    ["a list with a trailing comma", '[\n["Abs", ""],\n]', "ops_list", /m:2:12: JSON allows no comma/],
    ["an object", '{"Abs": "AbsOp"}', "ops_list", /is a JSON list/],
    ["endless brackets", "[".repeat(50_000), "ops_list", /nested more than 100 deep/],
    ["a TensorFlow Lite model", "\x1c\0\0\0TFL3", "rawproto", /TensorFlow Lite/],
  ];
  for (const [title, content, format, message] of refusals) {
    test(`refuses ${title}`, () => assert.throws(() => read(content, format), message));
  }

  test("any damage gives a model or a message", () => {
    const samples = ["attrs.pb", "symbolic_gradient.pb", "attrs.pbtxt", "two.json"].map(recorded);
    const damage = [fc.constantFrom(...samples), fc.nat(1000), fc.nat(40), fc.uint8Array({ maxLength: 3 })];
    const property = fc.property(...damage, (bytes, place, lost, inserted) => {
      const start = place % bytes.length;
      try {
        const model = read(Buffer.concat([bytes.subarray(0, start), inserted, bytes.subarray(start + lost)]));
        return Boolean(model.graph ?? model.pairs);
      } catch (error) {
        return error instanceof UserError;
      }
    });
    fc.assert(property, { seed: 1, numRuns: fuzzRuns(1000) });
  });

  test("a list that PowerShell wrote as UTF-16 reads like the UTF-8 one", () => {
    const read = (encoding) =>
      readModel("ops.json", Buffer.from('\uFEFF[["Const", "ConstantOp"]]', encoding), "ops_list");
    assert.deepEqual(read("utf16le"), read("utf8"));
  });
});
