import { appendFileSync, statSync } from "node:fs";
import path from "node:path";
import protobuf from "protobufjs";
import { measureInTurns, oplens, projectFile, pythonWith, Skipped } from "./measure.mjs";

const LAYERS = 125;
const WEIGHT_BYTES = 4_000_000;

export const headerBenchmarks = [
  { name: "header", title: "a header for an LSTM, against TensorFlow's own tool", run: againstTensorFlow },
  { name: "frozen-graph", title: "a header for a frozen graph of 500 MB", run: onFrozenGraph },
];

async function againstTensorFlow(scratch) {
  const flags = ["--graphs", projectFile("test/recorded/graphs/lstm.pb")];
  const tool = [pythonWith("tensorflow"), "-m", "tensorflow.python.tools.print_selective_registration_header"];
  const [ours, theirs] = await measureInTurns([oplens("header", ...flags), [...tool, ...flags]], { cwd: scratch });
  return {
    runs: { "oplens header": ours, print_selective_registration_header: theirs },
    ratios: [{ title: "time against TensorFlow's", value: ours.seconds / theirs.seconds, atMost: 0.1 }],
  };
}

async function onFrozenGraph(scratch) {
  if (process.platform !== "linux") throw new Skipped("peak memory is measured only on Linux");
  const file = path.join(scratch, "frozen.pb");
  writeFrozenGraph(file);
  const onlyReading = [process.execPath, "-e", "fs.readFileSync(process.argv[1])", file];
  const [ours, floor] = await measureInTurns([oplens("header", "--strict", "--graphs", file), onlyReading], {
    rounds: 3,
  });
  if (!ours.stdout.includes('"MatMul"')) throw new Error("the header lacks the graph's ops");
  return {
    runs: { "oplens header": ours, "Node, only reading the file": floor },
    ratios: [
      { title: "peak memory against the file's size", value: ours.peakBytes / statSync(file).size, atMost: 1.25 },
    ],
  };
}

// Encoded GraphDefs that follow each other are one GraphDef, so the file is written a layer at a time.
function writeFrozenGraph(file) {
  const { root } = protobuf.parse(`syntax = "proto3";
    message Graph { repeated Node node = 1; }
    message Node { string name = 1; string op = 2; repeated string input = 3; map<string, Value> attr = 5; }
    message Value { int32 type = 6; Tensor tensor = 8; }
    message Tensor { int32 dtype = 1; bytes content = 4; }`);
  const append = (...node) => appendFileSync(file, root.lookupType("Graph").encode({ node }).finish());
  const float = { type: 1 };
  const value = { tensor: { dtype: float.type, content: Buffer.alloc(WEIGHT_BYTES, 1) } };
  append({ name: "layer0", op: "Placeholder", attr: { dtype: float } });
  for (let layer = 1; layer <= LAYERS; layer++) {
    const weights = { name: `weights${layer}`, op: "Const", attr: { dtype: float, value } };
    const input = [`layer${layer - 1}`, weights.name];
    append(weights, { name: `layer${layer}`, op: "MatMul", input, attr: { T: float } });
  }
}
