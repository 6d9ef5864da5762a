/** What `native_functions.yaml` and a backend's own `func:` entries have in common. */
import type { FactSink } from "../../../../core/fact";
import type { Flow } from "../../../../core/scope";
import { editableSpan, verbatim, computed, type SourceString } from "../../../../core/text/source-string";
import type { Span } from "../../../../core/span";
import { fieldNamed, fieldsOf, textOf, type YamlField, type YamlNode } from "../../../../syntax/yaml/node";
import type { YamlProblem } from "../../../../syntax/yaml/parse";
import { kernels, type TorchKernel, type Origin } from "../../model/facts";
import { currentKey } from "../../model/keys";
import { markUnread, nameSpanOf, refuse } from "../register";
import { mentions } from "./facts";

export interface YamlOutput {
  readonly sink: FactSink;
  readonly origin: Origin;
  readonly flow?: Flow;
}

export type KernelAt = Pick<TorchKernel, "key" | "kernel" | "span" | "removal" | "implied" | "written">;

export function mayBeBackendYaml(file: string): boolean {
  return /\.ya?ml$/.test(file) && !file.endsWith("/native_functions.yaml");
}

/** `name` is the text that names the op, which for a line of `dispatch` is the entry's `func`. */
export function addKernel({ sink, origin, flow }: YamlOutput, op: string, name: SourceString, kernel: KernelAt): void {
  const { key, span, removal, implied, written } = kernel;
  const nameSpan = nameSpanOf(name);
  sink.add(kernels, op, { op, origin, key, kernel: kernel.kernel, span, nameSpan, removal, implied, written }, flow);
}

export function addMention({ sink, flow }: YamlOutput, op: string, written: SourceString, field: string): void {
  sink.add(mentions, op, { span: written.span, nameSpan: nameSpanOf(written), op, field }, flow);
}

export function reportProblems(
  output: YamlOutput,
  problems: readonly YamlProblem[],
  what: "kernel" | "definition",
): void {
  for (const { span, reason } of problems)
    markUnread({ ...output, span }, what, "aten", `this is not valid YAML: ${reason}`);
}

export function fieldText(node: YamlNode | undefined, name: string): SourceString | undefined {
  return textOf(fieldNamed(node, name)?.value);
}

/** The kernels under an entry's `dispatch`, where `CPU, CUDA: f` gives two. */
export function dispatchKernels(output: YamlOutput, op: string, entry: YamlNode): KernelAt[] {
  const dispatch = fieldNamed(entry, "dispatch")?.value;
  if (dispatch && dispatch.kind !== "mapping" && (dispatch.kind === "sequence" || textOf(dispatch))) {
    markUnread({ ...output, span: dispatch.span }, "kernel", "aten", "dispatch is not a map of keys to kernels");
  }
  return fieldsOf(dispatch).flatMap((line) => lineKernels(output, op, line));
}

function lineKernels(output: YamlOutput, op: string, line: YamlField): KernelAt[] {
  const span = { ...line.key.span, end: Math.max(line.key.span.end, line.value.span.end) };
  const kernel = textOf(line.value)?.value;
  if (kernel === undefined) {
    markUnread({ ...output, span }, "kernel", "aten", `${line.key.value} names no kernel`);
    return [];
  }
  const names = commaSeparated(line.key);
  return names.flatMap((written, index) => {
    const key = currentKey(written.value);
    if (key === undefined) {
      refuse({ ...output, span }, { kind: "unknown-dispatch-key", op, written });
      return [];
    }
    const removal = names.length === 1 ? line.removal : withComma(written, names[index - 1], names[index + 1]);
    return [{ key, kernel, span, removal }];
  });
}

export function commaSeparated(text: SourceString): SourceString[] {
  return [...text.value.matchAll(/[^,\s](?:[^,]*[^,\s])?/g)].map(({ index, 0: word }) => {
    const span = editableSpan(text, index, index + word.length);
    return span ? verbatim(word, span) : computed(word, text.span);
  });
}

function withComma(word: SourceString, before?: SourceString, after?: SourceString): Span | undefined {
  if ([word, after ?? before].some((each) => !each || !editableSpan(each))) return undefined;
  return after ? { ...word.span, end: after.span.start } : { ...word.span, start: before?.span.end ?? word.span.start };
}
