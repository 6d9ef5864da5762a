import { groupBy, unique } from "../../../core/collections";
import type { Completion, TextCursor } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { kernels } from "../../tensorflow/model/facts";
import { definedOps, gatherOp } from "../../tensorflow/model/op";
import { graphFiles } from "../model/facts";
import { isOpsListFile } from "../read/ops-list";
import { isTextGraphFile, mayBeTextGraph } from "../read/text-graph";

const CONTEXT_LENGTH = 2000;
const HEAD_LENGTH = 8192;

const OP_OF_ENTRY = /\[\s*"([\w>]*)$/;
const CLASS_OF_ENTRY = /\[\s*"([^"\r\n]*)"\s*,\s*"([^"\r\n]*)$/;
const OP_OF_NODE = /(?:^|[\r\n])(?:[^#\r\n]*[\s{<,;])?op\s*:\s*["']([\w>]*)$/;

/** Op names in an entry's first string and a node's `op`, and that op's kernel classes in an entry's second string. */
export function complete({ file, text, offset }: TextCursor, registry: Registry): Completion | undefined {
  const before = text.slice(Math.max(0, offset - CONTEXT_LENGTH), offset);
  const offer = (typed: string, items: Completion["items"]) => ({ start: offset - typed.length, items });
  const ops = () => definedOps(registry).map((label) => ({ label }));

  if (isOpsListFile(file)) {
    const [, op, typedClass] = CLASS_OF_ENTRY.exec(before) ?? [];
    if (op !== undefined && typedClass !== undefined) return offer(typedClass, classesOf(op, registry));
    const typed = OP_OF_ENTRY.exec(before)?.[1];
    return typed === undefined ? undefined : offer(typed, ops());
  }
  const typed = isTextGraphFile(file) ? OP_OF_NODE.exec(before)?.[1] : undefined;
  if (typed === undefined || !mayBeTextGraph(text.slice(0, HEAD_LENGTH))) return undefined;
  const functions = registry.get(graphFiles, file).flatMap((graph) => graph.functions);
  return offer(typed, [...ops(), ...functions.map((label) => ({ label, detail: "library function" }))]);
}

function classesOf(op: string, registry: Registry): Completion["items"] {
  const named = gatherOp(op, registry).kernels.filter(({ className }) => className !== "");
  return [...groupBy(named, ({ className }) => className)].map(([label, alike]) => ({
    label,
    detail: unique(alike.map((kernel) => (alike.length > 2 ? kernel.device : kernels.label(kernel)))).join(", "),
  }));
}
