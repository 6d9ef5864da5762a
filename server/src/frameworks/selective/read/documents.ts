import { unique } from "../../../core/collections";
import { unread, type FactSink } from "../../../core/fact";
import type { Span } from "../../../core/span";
import type { Offsets } from "../../../syntax/textproto/tree";
import type { DocumentReader } from "../../plugin";
import { entries, graphFiles, listFiles, nodes } from "../model/facts";
import { isOpsListFile, readOpsList } from "./ops-list";
import { isTextGraphFile, mayBeTextGraph, readTextGraph } from "./text-graph";

/** JSON that starts with a name in capitals, as TensorFlow's ops have, or that has no name yet. */
const MAY_BE_OPS_LIST = /^\W*$|^\s*[[{]\W*[A-Z]/;

export const opsListReader: DocumentReader = {
  claims: isOpsListFile,
  read(file, text, sink) {
    // Other projects keep plain lists of ops under such names too.
    if (!file.endsWith(".ops_list") && !MAY_BE_OPS_LIST.test(text)) return;
    const list = readOpsList(file, text);
    const start = Math.max(text.indexOf("["), 0);
    sink.add(listFiles, file, { ...list, span: { file, start, end: Math.min(start + 1, text.length) } });
    for (const entry of list.entries) {
      sink.add(entries, entry.op, { ...entry, nameSpan: insideQuotes(entry.opSpan, entry.op) });
    }
  },
};

export const graphReader: DocumentReader = { claims: isTextGraphFile, recognizes: mayBeTextGraph, read: readGraph };

function readGraph(file: string, text: string, sink: FactSink): void {
  const graph = readTextGraph(text);
  if (!graph.isGraph) return;
  const at = ({ start, end }: Offsets): Span => ({ file, start, end });
  const functions = new Set(graph.functions);

  const ops: string[] = [];
  for (const { range, opRange, name, op, device, attrs, inFunction, damaged } of graph.nodes) {
    if (!opRange || functions.has(op)) continue;
    const opSpan = at(opRange);
    const nameSpan = insideQuotes(opSpan, op);
    sink.add(nodes, op, { name, op, device, attrs, inFunction, damaged, span: at(range), opSpan, nameSpan });
    ops.push(op);
  }

  const [problem] = graph.problems;
  const span = { file, start: 0, end: 0 };
  sink.add(graphFiles, file, {
    span,
    ops: unique(ops),
    functions: graph.functions,
    producer: graph.producer,
    damaged: problem !== undefined,
  });
  if (problem) sink.add(unread, file, { span: at(problem), reason: `the graph's text is broken: ${problem.message}` });
}

/** Undefined for a name that is written with escapes or in several literals. */
function insideQuotes({ file, start, end }: Span, name: string): Span | undefined {
  return end - start === name.length + 2 ? { file, start: start + 1, end: end - 1 } : undefined;
}
