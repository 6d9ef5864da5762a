import assert from "node:assert/strict";
import { readFileSync, truncateSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { FRAMEWORKS } from "../../../../server/src/frameworks";
import { disk } from "../../../../server/src/workspace/files/disk";
import { openModel } from "../../../../server/src/workspace/queries/model";
import { openFixture } from "../../../support/fixture";
import { checkModel, howsOf, modelFile } from "../../../support/models";

const typed = (type) => `attr { key: "T" value { type: DT_${type} } }`;
const calling = (name) =>
  `attr { key: "f" value { func { name: "${name}" } } } attr { key: "Tin" value { list {} } } attr { key: "Tout" value { list {} } }`;
const node = (name, op, rest = typed("FLOAT"), field = "node") => `${field} { name: "${name}" op: "${op}" ${rest} }\n`;
const fn = (name, result, ...nodes) =>
  `function { signature { name: "${name}" } ${nodes.map(([id, op, rest]) => node(id, op, rest ?? typed("FLOAT"), "node_def")).join("")} ret { key: "y" value: "${result}:y:0" } }`;
const signature = (name, input, output) =>
  `signature_def { key: "${name}" value { inputs { key: "x" value { name: "${input}" } } outputs { key: "y" value { name: "${output}" } } } }`;

const PLUGIN = { "npu.cc": 'REGISTER_KERNEL_BUILDER(Name("Relu").Device("NPU").TypeConstraint<float>("T"), NpuRelu);' };

suite("checking a TensorFlow model", () => {
  test("a SavedModel lacks a kernel exactly where TensorFlow 2.19.1 was recorded to fail", async () => {
    const { cases } = JSON.parse(
      gunzipSync(readFileSync(path.join(__dirname, "../../../recorded/tf_models.json.gz"))).toString(),
    );
    const { registry } = await openFixture({});
    const wrong = [];
    for (const { about, savedModel, runs } of cases) {
      const folder = path.dirname(modelFile(Buffer.from(savedModel, "base64"), "saved_model.pb"));
      const model = await openModel(folder, FRAMEWORKS, disk);
      for (const device in runs) {
        const { ops } = model.check({ device }, registry);
        if (ops.every(({ how }) => how === "native") !== runs[device]) wrong.push(`${about}, ${device}`);
      }
    }
    assert.deepEqual([cases.length, wrong], [80, []]);
  });

  test("nodes that are alike are counted together, and a missing type names those that there are", async () => {
    const graph = node("a", "Rint", typed("HALF")) + node("b", "Rint", typed("HALF")) + node("c", "Rint");
    const { ops } = await checkModel(modelFile(graph), "cpu");
    assert.deepEqual(
      ops.map(({ attrs, how, nodes, reason }) => [attrs, how, nodes, reason]),
      [
        [{ T: "DT_HALF" }, "raises", ["a", "b"], "CPU has no kernel for T = half. It has T: float, double."],
        [{ T: "DT_FLOAT" }, "native", ["c"], "CPU has a kernel for it."],
      ],
    );
  });

  test("only what a signature needs counts, up to what it feeds", async () => {
    const nodes = [
      node("parse", "Sqrt"),
      node("x", "Relu", `input: "parse" ${typed("FLOAT")}`),
      node("check", "Abs"),
      node("call", "PartitionedCall", `input: "x" input: "^check" ${calling("serve")}`),
      node("save", "PartitionedCall", calling("__inference__traced_save_1")),
      node("init", "Exp"),
    ];
    const library = `library { ${fn("serve", "y", ["y", "inner"])} ${fn("inner", "y", ["y", "Tanh"])} ${fn("__inference__traced_save_1", "y", ["y", "Log"])} }`;
    const saved = (...signatures) =>
      modelFile(`meta_graphs { graph_def { ${nodes.join("")} ${library} } ${signatures.join(" ")} }`);
    const loading = signature("__saved_model_init_op", "", "init");
    const opsIn = async (file) => Object.keys(howsOf(await checkModel(file, "CPU"))).join();
    assert.equal(
      await opsIn(saved(signature("serving_default", "x:0", "call:0"), loading)),
      "Abs,PartitionedCall,Tanh",
    );
    assert.equal(await opsIn(saved(loading)), "Tanh");
  });

  test("XLA compiles a function that asks for it, without the nodes that nothing uses", async () => {
    const body = fn("f", "y", ["y", "Rint", typed("HALF")], ["spare", "MatrixDeterminant"]);
    const graph = (more) => modelFile(`${node("call", "PartitionedCall", calling("f") + more)} library { ${body} }`);
    const compiled = graph('attr { key: "_XlaMustCompile" value { b: true } }');
    assert.deepEqual(howsOf(await checkModel(compiled, "CPU")), { PartitionedCall: "native", Rint: "native" });
    assert.deepEqual(howsOf(await checkModel(graph(""), "xla")), { PartitionedCall: "native", Rint: "native" });
    assert.equal(howsOf(await checkModel(graph(""), "CPU")).Rint, "raises");
  });

  test("a plug-in has its own kernels and DEFAULT's, and the CPU takes the rest only where it may", async () => {
    const pinned = node("t", "Tanh", `device: "/device:CPU:0" ${typed("FLOAT")}`);
    const file = modelFile(
      node("r", "Relu") + node("n", "NoOp", "") + node("e", "Exp") + pinned + node("i", "Rint", typed("HALF")),
    );
    const hows = { Relu: "native", NoOp: "native", Exp: "raises", Tanh: "falls-back", Rint: "raises" };
    assert.deepEqual(howsOf(await checkModel(file, "npu", PLUGIN)), hows);
    assert.deepEqual(howsOf(await checkModel(file, "npu", PLUGIN, { softPlacement: true })), {
      ...hows,
      Exp: "falls-back",
    });
    const unread = { ...PLUGIN, "more.cc": 'REGISTER_KERNEL_BUILDER(Name(OpName()).Device("NPU"), K);' };
    assert.equal(howsOf(await checkModel(file, "npu", unread)).Exp, "unknown");
  });

  test("what is not known is unknown: a GPU with a CPU build, an op that nothing defines, a type left open", async () => {
    const check = await checkModel(modelFile(node("e", "Exp") + node("c", "Custom")), "GPU");
    assert.deepEqual(howsOf(check), { Custom: "unknown", Exp: "unknown" });
    assert.match(check.notes[0], /A GPU release/);
    const open = `library { ${fn("f", "y", ["y", "Exp", 'attr { key: "T" value { placeholder: "T" } }'])} }`;
    assert.match((await checkModel(modelFile(open), "CPU")).ops[0].reason, /depends on T, which the model leaves open/);
  });

  test("a GPU release has the GPU's kernels, unless a plug-in takes that name for its own device", async () => {
    const file = modelFile(node("e", "Exp") + node("s", "AsString"));
    const howsWith = async (sources) =>
      howsOf(await checkModel(file, "GPU", sources, { releases: ["tensorflow-2.14-gpu"] }));
    assert.deepEqual(await howsWith({}), { AsString: "raises", Exp: "native" });
    const relay =
      'void Register(const char* op) { auto* b = TF_NewKernelBuilder(op, "GPU", 0, &Run, 0); TF_RegisterKernelBuilder(op, b, s); }';
    assert.deepEqual(await howsWith({ "plugin.cc": relay }), { AsString: "unknown", Exp: "unknown" });
  });

  test("an ops list gives the types of the kernels that it names", async () => {
    const entry = (type) => `["Relu", "ReluOp<CPUDevice, ${type}>"]`;
    const file = modelFile(`[${entry("float")}, ${entry("double")}, ["MatrixDeterminant", ""]]`);
    const shown = async (device) =>
      (await checkModel(file, device, PLUGIN)).ops.map(({ op, attrs, how }) => `${op} ${attrs.T} ${how}`);
    assert.deepEqual(await shown("NPU"), [
      "MatrixDeterminant undefined raises",
      "Relu DT_DOUBLE raises",
      "Relu DT_FLOAT native",
    ]);
  });

  test("a device that nothing has, and a file over protobuf's limit, get one line", async () => {
    await assert.rejects(
      checkModel(modelFile(node("e", "Exp")), "NPU"),
      /have a device NPU\. They have CPU, GPU, XLA_CPU_JIT/,
    );
    const huge = modelFile("\n\x01");
    truncateSync(huge, 3e9);
    await assert.rejects(checkModel(huge, "CPU"), /is too large to read: it has 3000 MB/);
  });
});
