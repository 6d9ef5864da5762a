import path from "node:path";
import { refuseOversized, type ModelFiles } from "../../../core/answers/model-check";
import { decode } from "../../../core/text/decode";
import { LimitError, UserError } from "../../../core/errors";
import type { Graph, GraphReadOptions } from "../model/graph";
import type { Pair } from "../model/pairs";
import { readBinaryGraph } from "./binary-graph";
import { isOpsListFile, readOpsList } from "./ops-list";
import { isTextGraphFile, mayBeTextGraph, readTextGraph } from "./text-graph";

/** The values of `--proto_fileformat`. */
export type ModelFormat = "rawproto" | "textproto" | "ops_list";

/** One input of a selection: a graph, whose kernels are looked up, or pairs that are taken on trust. */
export interface Model {
  readonly name: string;
  readonly graph?: Graph;
  readonly pairs?: readonly Pair[];
  readonly warnings?: readonly string[];
}

const FORMAT_TITLES = { rawproto: "a binary protobuf", textproto: "a text graph", ops_list: "an ops list" };

/** What people hand over in place of a graph, by how the file starts. */
const LOOKALIKES: readonly (readonly [start: RegExp, what: string])[] = [
  [/^.{4}TFL3/s, "is a TensorFlow Lite model. Give the graph or SavedModel that it was converted from"],
  [/^\x89HDF/, "is an HDF5 file. Export the model as a SavedModel"],
  [/^PK\p{Cc}{2}/u, "is a zip archive. Unpack it, or export a .keras model as a SavedModel"],
  [/^version https:\/\/git-lfs/, "is a Git LFS pointer. Fetch the model with git lfs pull"],
];

const HEAD_BYTES = 8192;
const MAX_TEXT_MEGABYTES = 500;
/** Protobuf's own limit. */
const MAX_BINARY_MEGABYTES = 2147;

/** What a SavedModel's folder may hold, the preferred first. */
export const SAVED_MODEL_FILES = ["saved_model.pb", "saved_model.pbtxt"];

/** Reads a file, a SavedModel's folder, or each graph and ops list in any other folder. */
export function loadModels(
  files: ModelFiles,
  given: string,
  { format, ...options }: GraphReadOptions & { readonly format?: ModelFormat },
): Model[] {
  const load = (file: string, format?: ModelFormat) => {
    refuseOversized(file, files.stat(file)?.size ?? 0, MAX_BINARY_MEGABYTES);
    return readModel(file, files.read(file), format, options);
  };
  if (files.stat(given)?.kind !== "folder") return [load(given, format)];
  const names = files
    .list(given)
    .map(({ name }) => name)
    .sort();
  const saved = SAVED_MODEL_FILES.find((name) => names.includes(name));
  const chosen = saved ? [saved] : names.filter((name) => /\.(pb|pbtxt|meta)$/.test(name) || isOpsListFile(name));
  if (chosen.length === 0)
    throw new UserError(`${given} is a folder with no ${SAVED_MODEL_FILES.join(" or ")}, and no graph or ops list.`);
  // `format` describes the files that the user named, and these are not among them.
  return chosen.map((name) => load(path.join(given, name)));
}

/** Without `format`, the content decides. Throws `UserError` for a file that is not whole and well-formed. */
export function readModel(name: string, bytes: Buffer, format?: ModelFormat, options?: GraphReadOptions): Model {
  if (bytes.length === 0) throw new UserError(`${name} is empty.`);
  const head = bytes.subarray(0, HEAD_BYTES);
  const lookalike = LOOKALIKES.find(([start]) => start.test(head.toString("latin1")));
  if (lookalike) throw new UserError(`${name} ${lookalike[1]}.`);

  const seen = formatOf(decode(head));
  if (format && seen && seen !== format) {
    throw new UserError(`${name} looks like ${FORMAT_TITLES[seen]}, not ${format}. Use --proto_fileformat ${seen}.`);
  }
  const chosen =
    format ?? seen ?? (isOpsListFile(name) ? "ops_list" : isTextGraphFile(name) ? "textproto" : "rawproto");
  if (chosen === "rawproto") return binaryModel(name, bytes, options);
  try {
    if (bytes.length > MAX_TEXT_MEGABYTES * 1e6) throw new LimitError(`it is over ${MAX_TEXT_MEGABYTES} MB of text`);
    const text = decode(bytes);
    return chosen === "textproto" ? textModel(name, text, options) : listModel(name, text);
  } catch (error) {
    throw error instanceof LimitError ? new UserError(`${name} cannot be read, since ${error.message}.`) : error;
  }
}

function formatOf(head: string): ModelFormat | undefined {
  if (/[^\P{Cc}\s]/u.test(head)) return "rawproto";
  if (/^\s*\[/.test(head)) return "ops_list";
  return head.trim() !== "" && mayBeTextGraph(head) && /[{<#]/.test(head) ? "textproto" : undefined;
}

function binaryModel(name: string, bytes: Buffer, options?: GraphReadOptions): Model {
  const graph = readBinaryGraph(bytes, options);
  if (graph) return { name, graph };
  throw new UserError(`${name} is truncated or damaged, or is no binary GraphDef, MetaGraphDef or SavedModel.`);
}

function textModel(name: string, text: string, options?: GraphReadOptions): Model {
  const graph = readTextGraph(text, options);
  const [problem] = graph.problems;
  if (problem) {
    throw new UserError(
      `${placeIn(name, text, problem.start)}: The graph is truncated or damaged: ${problem.message}.`,
    );
  }
  if (!graph.isGraph)
    throw new UserError(`${name} is no GraphDef, MetaGraphDef or SavedModel: it has no node with an op.`);
  const warnings = graph.unknownFields.map(
    (field) => `${placeIn(name, text, field.start)}: Skipped the unknown field ${field.name}, here and further on.`,
  );
  return { name, graph, warnings };
}

function listModel(name: string, text: string): Model {
  const { entries, problems } = readOpsList(name, text);
  const [problem] = problems;
  if (problem) throw new UserError(`${placeIn(name, text, problem.span.start)}: ${problem.message}`);
  return { name, pairs: entries };
}

function placeIn(name: string, text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `${name}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}
