import { insertAt, lineStart, nextLineStart, type Edit } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { compareSpans, type Span } from "../../../core/span";
import { conditionsBetween } from "../../../syntax/cpp/conditions-text";
import { isSource } from "../../../syntax/cpp/file-names";
import type { TensorFlowKernel } from "../model/facts";

const USING_NAMESPACE = /^using namespace (?:::)?tensorflow;/m;
const CLOSES_NAMESPACE_AT_END = /^\}\s*\/\/\s*(?:end )?namespace tensorflow\s*$(?![^])/m;

/**
 * The statement that a device's new kernel should follow, so that it shares that one's `#if` and namespace: the last of the
 * op's kernels on the device, or else the last that every build has. The open file's come first.
 */
export function lastKernelOn(
  device: string,
  kernels: readonly TensorFlowKernel[],
  current: string,
  registry: Registry,
): Span | undefined {
  const statements = kernels.flatMap(({ device: own, span, statement, scope }) => {
    const place = statement?.span ?? span;
    const text = scope.role === "main" && isSource(place.file) ? (registry.text(place.file) ?? "") : "";
    const isMacroUse = /^(?!TF_New)[A-Z]\w*\s*\(/.test(text.slice(lineStart(text, place.start), place.end));
    const suits = own === device || conditionsBetween(text, 0, place.start).length === 0;
    const isInside = isMacroUse && suits && isInNamespace(text.slice(0, place.start));
    return isInside ? [{ place, rank: Number(own === device) * 2 + Number(place.file === current) }] : [];
  });
  return statements.sort((a, b) => a.rank - b.rank || compareSpans(a.place, b.place)).at(-1)?.place;
}

function isInNamespace(before: string): boolean {
  const opened = before.slice(Math.max(0, before.search(/^namespace tensorflow\b/m)));
  const isOpen = opened.startsWith("namespace tensorflow") && opened.split("{").length > opened.split("}").length;
  return isOpen || USING_NAMESPACE.test(before);
}

/** Puts code `after` a statement or at the file's end, inside `namespace tensorflow`, and includes the headers that it lacks. */
export function placed(
  file: string,
  code: string,
  headers: readonly string[],
  registry: Registry,
  after?: Span,
): readonly Edit[] {
  const text = registry.text(file) ?? "";
  const includes = headers
    .filter((header) => !text.includes(header))
    .map((header) => `#include "${header}"\n`)
    .join("");
  const wrapped = USING_NAMESPACE.test(text) ? code : `namespace tensorflow {\n\n${code}\n\n}  // namespace tensorflow`;
  if (text.trim() === "") return [{ span: { file, start: 0, end: text.length }, text: `${includes}\n${wrapped}\n` }];

  const close = text.search(CLOSES_NAMESPACE_AT_END);
  const main = after
    ? insertAt(file, nextLineStart(text, after.end), `\n${code}\n`)
    : close >= 0
      ? insertAt(file, close, `${code}\n\n`)
      : insertAt(file, text.length, `${text.endsWith("\n") ? "" : "\n"}\n${wrapped}\n`);
  // Before the first `#if` too, which may leave out all that follows it. A `#define` may have to precede the headers.
  const at = text.search(/^[ \t]*#[ \t]*(?:include|if)/m);
  return includes ? [main, insertAt(file, Math.max(at, 0), at < 0 ? `${includes}\n` : includes)] : [main];
}

/** A name for a class that the file does not use yet. */
export function className(op: string, suffix: string, file: string, registry: Registry): string {
  const text = registry.text(file) ?? "";
  const stem = op.slice(op.lastIndexOf(">") + 1).replace(/^[^A-Za-z]+|\W/g, "") + suffix;
  let name = `${stem}Op`;
  for (let number = 2; text.includes(name); number++) name = `${stem}${number}Op`;
  return name;
}
