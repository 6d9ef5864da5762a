// A `.pt2` is a zip archive, in which `torch.export.save` puts the graph as JSON beside the weights. Only the archive's
// index and that JSON are read, so its size does not matter and nothing is unpickled.
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { buf as crc32 } from "crc-32";
import { fromRandomAccessReaderPromise, RandomAccessReader, type Entry } from "yauzl";
import * as z from "zod/mini";
import { UserError } from "../../../core/errors";
import { refuseOversized, type ModelFiles } from "../../../core/answers/model-check";
import { MOST_TEXT_MEGABYTES, type RecordedCall } from "./calls";

/** From PyTorch 2.8, and before it. */
const GRAPH_ENTRY = /^([^/]+\/)?(models\/[^/]+|serialized_exported_program)\.json$/;

/** Other zip archives that hold models, by an entry that they have. */
const LOOKALIKES: readonly (readonly [entry: RegExp, what: string])[] = [
  [/(^|\/)constants\.pkl$/, "is a TorchScript archive. Export the model with torch.export, or give a profiler's trace"],
  [/(^|\/)data\.pkl$/, "is a pickle from torch.save, which has no graph. Save the model with torch.export.save"],
  [/\/aotinductor\//, "holds only compiled code. Save the exported program with torch.export.save"],
  [/\.weights\.h5$/, "is a Keras model. Export it as a SavedModel"],
];

/** `ScalarType` in torch/_export/serde/schema.py, which is not numbered as c10's is. */
const DTYPES = new Map([
  ..."uint8 int8 int16 int32 int64 float16 float32 float64 complex32 complex64 complex128 bool bfloat16"
    .split(" ")
    .map((name, at) => [1 + at, name] as const),
  ..."uint16 float8_e4m3fn float8_e5m2 float8_e4m3fnuz float8_e5m2fnuz float8_e8m0fnu uint32 uint64"
    .split(" ")
    .map((name, at) => [28 + at, name] as const),
]);

const tensor = z.object({ name: z.string() });
const argument = z.object({
  as_tensor: z.optional(tensor),
  as_tensors: z.optional(z.array(tensor)),
  as_operator: z.optional(z.string()),
  as_graph: z.optional(z.object({ name: z.string(), graph: z.unknown() })),
});
const graphShape = z.object({
  nodes: z.array(
    z.object({
      target: z.string(),
      name: z.nullish(z.string()),
      inputs: z.array(z.object({ arg: argument })),
      outputs: z.array(argument),
    }),
  ),
  tensor_values: z.record(z.string(), z.object({ dtype: z.number() })),
});
const programShape = z.object({ graph_module: z.object({ graph: z.unknown() }) });

export async function readExportedProgram(file: string, size: number, files: ModelFiles): Promise<RecordedCall[]> {
  const graphs = await graphEntries(file, size, files).catch((error: unknown) => {
    throw error instanceof UserError ? error : new UserError(`${file} is a truncated or damaged zip archive.`);
  });
  try {
    return graphs.flatMap((bytes) => callsIn(programShape.parse(JSON.parse(bytes.toString())).graph_module.graph, ""));
  } catch {
    throw new UserError(`${file} is damaged: its graph is not what torch.export.save writes.`);
  }
}

class PartReader extends RandomAccessReader {
  constructor(private readonly readPart: (start: number, length: number) => Buffer) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from([this.readPart(start, end - start)], { objectMode: false });
  }
}

async function graphEntries(file: string, size: number, files: ModelFiles): Promise<Buffer[]> {
  const reader = new PartReader((start, length) => files.readPart(file, start, length));
  const zip = await fromRandomAccessReaderPromise(reader, size, { autoClose: false });
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);

  const graphs = entries.filter(({ fileName }) => GRAPH_ENTRY.test(fileName));
  if (graphs.length === 0) {
    const [, what] = LOOKALIKES.find(([name]) => entries.some(({ fileName }) => name.test(fileName))) ?? [];
    throw new UserError(`${file} ${what ?? "is a zip archive with no exported program in it. Unpack it first"}.`);
  }
  const bytes = graphs.reduce((sum, entry) => sum + Math.max(entry.uncompressedSize, entry.compressedSize), 0);
  refuseOversized(`The graph in ${file}`, bytes, MOST_TEXT_MEGABYTES);
  return Promise.all(
    graphs.map(async (entry) => {
      const content = await buffer(await zip.openReadStreamPromise(entry));
      // PyTorch writes 0 when its checksums are turned off.
      if (entry.crc32 === 0 || entry.crc32 === crc32(content) >>> 0) return content;
      throw new UserError(`${file} is damaged: its graph does not match its checksum.`);
    }),
  );
}

/** The graphs of `cond`, `while_loop` and their kin included. Arithmetic on sizes runs in Python, and is left out. */
function callsIn(graph: unknown, prefix: string): RecordedCall[] {
  const { nodes, tensor_values: tensors } = graphShape.parse(graph);
  return nodes.flatMap(({ target, name, inputs, outputs }, at) => {
    const args = inputs.map(({ arg }) => arg);
    const [read, [result]] = [tensorNames(args), tensorNames(outputs)];
    const dtype = DTYPES.get(tensors[read[0] ?? result ?? ""]?.dtype ?? 0);
    const node = `${prefix}${name ?? result ?? `#${at}`}`;
    // A higher-order op is no op of the dispatcher, but `auto_functionalized` and others are given one to call.
    const ops = [target, ...args.flatMap(({ as_operator }) => as_operator ?? [])].filter((op) =>
      /^torch\.ops\.(?!higher_order\.)/.test(op),
    );
    return [
      ...ops.map((op) => ({ name: op, dtype, node })),
      ...args.flatMap(({ as_graph: inner }) => (inner ? callsIn(inner.graph, `${prefix}${inner.name}/`) : [])),
    ];
  });
}

function tensorNames(args: readonly z.infer<typeof argument>[]): string[] {
  return args.flatMap(({ as_tensor, as_tensors = [] }) => as_tensor ?? as_tensors).map(({ name }) => name);
}
