import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { UserError } from "../../../../server/src/core/errors";
import { selectKernels } from "../../../../server/src/frameworks/selective/generate/header-tool";
import { disk } from "../../../../server/src/workspace/files/disk";
import { node, taper } from "../support";
import { openFixture } from "../../../support/fixture";

const RECORDED = path.join(__dirname, "../../../recorded/graphs");

suite("the selection, against TensorFlow's tool", () => {
  let registry;
  suiteSetup(async () => ({ registry } = await openFixture({})));

  for (const expected of JSON.parse(readFileSync(path.join(RECORDED, "expected.json"), "utf8")).cases) {
    test(expected.args.join(" "), () => {
      const text = { type: "string" } as const;
      const options = { graphs: text, default_ops: text, proto_fileformat: { ...text, default: "rawproto" } };
      const { graphs, proto_fileformat, default_ops } = parseArgs({ args: expected.args, options }).values;
      const models = graphs.split(",").map((name) => path.join(RECORDED, name));
      const run = (output) =>
        selectKernels({ models, format: proto_fileformat, defaultOps: default_ops, output }, registry, disk).text;
      if (expected.fails) return assert.throws(() => run("header"), UserError);

      assert.deepEqual(JSON.parse(run("ops-list")), expected.selection);
      assert.equal(run("header").includes("SHOULD_REGISTER_OP(op) true"), expected.all);
      assert.ok(run("header").includes(`SHOULD_REGISTER_OP_GRADIENT ${expected.gradient}`));
    });
  }
});

suite("the selection", () => {
  async function selectFrom(files, models, request = {}) {
    const { workspace, registry, file, root } = await openFixture(files);
    const result = selectKernels(
      { models: models.map(file), defaultOps: "", output: "ops-list", ...request },
      registry,
      workspace.fileSystem,
    );
    const short = (lines) => lines.map((line) => line.replace(`${root}/`, ""));
    return { pairs: JSON.parse(result.text), leftOut: short(result.leftOut), notes: short(result.notes) };
  }

  test("has the sources' kernels of the default configuration", async () => {
    const source = taper("REGISTER(float);\n#if GOOGLE_CUDA\nREGISTER(half);\n#endif");
    const graph = node("Taper") + node("Taper", "DT_HALF");
    assert.deepEqual(await selectFrom({ "op.cc": source, "m.pbtxt": graph }, ["m.pbtxt"]), {
      pairs: [["Taper", "TaperOp<float>"]],
      leftOut: [
        'm.pbtxt: Left out the node "n" (Taper): there is no CPU kernel for T = half; the op has kernels on CPU (T: float).',
      ],
      notes: [],
    });
  });

  test("gives each node that is left out its own reason", async () => {
    const graph = [
      node("Nowhere"),
      node("Softmax", "DT_FLOAT", 'device: "/cpu"'),
      node("Softmax", "DT_FLOAT", 'device: "/gpu:0"'),
      node("Softmax", "", 'attr { key: "T" value { placeholder: "T" } }'),
      node("window"),
      'library { function { signature { name: "window" } } }',
    ];
    const { leftOut, notes } = await selectFrom({ "m.pbtxt": graph.join("\n") }, ["m.pbtxt"]);
    const reasons = [
      /nor the catalog define/,
      /its device "\/cpu"/,
      /build has no GPU/,
      /caller gives its T/,
      /by name/,
    ];
    assert.equal(leftOut.length, reasons.length);
    reasons.forEach((reason, index) => assert.match(leftOut[index], reason));
    assert.match(notes.join(), /Nothing is selected/);
  });

  test("tells mixed formats apart, and finds a SavedModel in its folder", async () => {
    const files = {
      "model/saved_model.pbtxt": `meta_graphs { graph_def { ${node("NoOp")} } }`,
      "bias.bin": readFileSync(path.join(RECORDED, "bias.pb")),
      "extra.txt": '[["Abs", null]]',
    };
    const { pairs } = await selectFrom(files, ["model", "bias.bin", "extra.txt"]);
    assert.deepEqual(
      pairs.map(([op]) => op),
      ["Abs", "AccumulateNV2", "BiasAdd", "NoOp"],
    );
    await assert.rejects(selectFrom(files, ["."]), /folder with no saved_model.pb/);
  });

  test("explains an op", async () => {
    const request = { explain: ["NoOp", "Abs"], defaultOps: "NoOp:" };
    const { notes } = await selectFrom({ "m.pbtxt": node("NoOp") }, ["m.pbtxt"], request);
    assert.deepEqual(notes, [
      'm.pbtxt: The node "n" needs NoOp with NoOp.',
      "--default_ops needs NoOp with no kernel.",
      "Nothing needs Abs.",
    ]);
  });
});
