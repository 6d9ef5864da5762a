import assert from "node:assert/strict";
import { readFileSync, truncateSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { UserError } from "../../../../server/src/core/errors";
import { FRAMEWORKS } from "../../../../server/src/frameworks";
import { disk } from "../../../../server/src/workspace/files/disk";
import { openModel } from "../../../../server/src/workspace/queries/model";
import { checkModel, howsOf, modelFile, PYTORCH_BACKEND } from "../../../support/models";

const recorded = (name) => path.join(__dirname, "../../../recorded/models", name);
const onBackend = (file) => checkModel(file, "npu", PYTORCH_BACKEND);
const PROGRAM = readFileSync(recorded("mixed.pt2"));

async function refusalOf(file) {
  const error = await openModel(file, FRAMEWORKS, disk).then(
    () => assert.fail("It was read."),
    (error) => error,
  );
  assert.ok(error instanceof UserError, error);
  return error.message.replace(file, "FILE");
}

suite("checking a PyTorch model", () => {
  test("an exported program's ops come worst first, with types and nodes, those in a branch included", async () => {
    const { ops, device } = await onBackend(recorded("mixed.pt2"));
    const shown = ops.map(({ op, attrs, how, nodes }) => `${op} ${attrs.dtype} ${how} ${nodes.join()}`);
    assert.deepEqual([device, shown[0]], ["PrivateUse1", "aten::_mps_convolution float32 raises _mps_convolution"]);
    for (const line of [
      "aten::_fft_c2c complex64 falls-back _fft_c2c",
      "aten::cos float32 falls-back false_graph_0/cos",
      "aten::linear float32 decomposes linear",
      "aten::add.Tensor float32 native add",
      "aten::sin float32 native true_graph_0/sin",
    ])
      assert.ok(shown.includes(line), line);
    assert.ok(ops.every(({ op }) => op.startsWith("aten::")));
  });

  test("nothing of an archive's weights is read", async () => {
    const parts = [];
    const readPart = (file, start, length) => (parts.push([start, start + length]), disk.readPart(file, start, length));
    await openModel(recorded("mixed.pt2"), FRAMEWORKS, {
      ...disk,
      readPart,
      read: () => assert.fail("It was read whole."),
    });
    // Beyond the first bytes, which tell the format, and the end, where the archive's index is sought.
    const inner = parts.filter(([start, end]) => start > 0 && end < PROGRAM.length);
    assert.ok(inner.length > 0 && inner.every(([start]) => start > PROGRAM.indexOf("model_constants_config.json")));
  });

  for (const name of ["shapes", "overloads"]) {
    test(`a trace with ${name} counts what a composite kernel called, but not what a CPU kernel did`, async () => {
      const check = await onBackend(recorded(`${name}.trace.json.gz`));
      const hows = howsOf(check);
      const ops = ["linear", "addmm", "add.Tensor", "_fft_c2c", "mkldnn_convolution", "resolve_conj"];
      assert.deepEqual(
        ops.map((op) => hows[`aten::${op}`]),
        ["decomposes", "native", "native", "falls-back", "unknown", undefined],
      );
      assert.deepEqual(check.ops.find(({ op }) => op === "aten::addmm").nodes, ["in aten::linear"]);
    });
  }

  test("a trace may be plain JSON, and an op whose overloads differ is unknown", async () => {
    const plain = modelFile(gunzipSync(readFileSync(recorded("shapes.trace.json.gz"))));
    assert.deepEqual(howsOf(await onBackend(plain)), howsOf(await onBackend(recorded("shapes.trace.json.gz"))));
    const event = { ph: "X", cat: "cpu_op", name: "aten::max", ts: 0, dur: 1 };
    const [{ how, reason }] = (await onBackend(modelFile(JSON.stringify([event])))).ops;
    assert.equal(how, "unknown");
    assert.match(reason, /names no overload.*falls-back for default/);
  });

  test("a list takes each spelling of a name, however it is saved", async () => {
    const text =
      "# from the model\r\n\r\ntorch.ops.aten.sin.default\r\n aten.sin  # twice\r\naten::linear\r\ncos\r\naten::sofftplus\r\n";
    for (const bytes of [text, `\uFEFF${text}`, Buffer.from(`\uFEFF${text}`, "utf16le")]) {
      const { ops } = await onBackend(modelFile(bytes));
      assert.deepEqual(
        ops.map(({ op, how, count }) => `${op} ${how} ${count}`),
        ["aten::cos falls-back 1", "aten::sofftplus unknown 1", "aten::linear decomposes 1", "aten::sin native 2"],
      );
      assert.match(ops[1].reason, /Did you mean aten::softplus\?/);
    }
  });

  test("an op for quantized tensors alone, or a backend whose source was not given, is not said to raise", async () => {
    assert.deepEqual(howsOf(await checkModel(modelFile("aten::int_repr"), "cpu")), { "aten::int_repr": "unknown" });
    const check = await checkModel(modelFile("aten::mm"), "xla");
    assert.deepEqual(howsOf(check), { "aten::mm": "unknown" });
    assert.match(check.notes[0], /no source of that backend was read/);
  });

  test("a cut, corrupt, oversized or other file gets one line", async () => {
    const changed = (at, bytes) =>
      Buffer.concat([PROGRAM.subarray(0, at), Buffer.from(bytes), PROGRAM.subarray(at + bytes.length)]);
    const sizeInIndex = PROGRAM.lastIndexOf("mixed/models/model.json") - 26;
    const trace = readFileSync(recorded("shapes.trace.json.gz"));
    const huge = modelFile('{"traceEvents": ['.padEnd(9000));
    truncateSync(huge, 500e6);
    for (const [file, message] of [
      [modelFile(PROGRAM.subarray(0, -200)), /^FILE is a truncated or damaged zip archive\.$/],
      [modelFile(changed(PROGRAM.indexOf("aten.sin"), "aten.tan")), /does not match its checksum/],
      [
        modelFile(changed(sizeInIndex, [0, 0, 0, 0x40, 0, 0, 0, 0x40])),
        /^The graph in FILE is too large to read: it has 1074 MB/,
      ],
      [modelFile(changed(0, [0, 0]), "model.pt2"), /does not start as a zip archive does/],
      [modelFile("\b\x07", "model.onnx"), /is a \.onnx file/],
      [modelFile("aten::mm 12"), /^FILE:1: A list has one op's name/],
      [recorded("weights.pt"), /is a pickle from torch\.save/],
      [modelFile(Buffer.from([0x80, 2, 0x8a])), /is a pickle, which OpLens never opens/],
      [modelFile(trace.subarray(0, 500)), /truncated or damaged gzip/],
      [modelFile(gunzipSync(trace).subarray(0, 500)), /not valid JSON/],
      [modelFile('{"a": 1}'), /no profiler's trace/],
      [modelFile('{"traceEvents": []}'), /no PyTorch op/],
      [huge, /^FILE is too large to read: it has 500 MB/],
      [modelFile("aten::mm\naten::add, 12"), /^FILE:2: A list has one op's name on each line/],
    ] as const)
      assert.match(await refusalOf(file), message);
  });
});
