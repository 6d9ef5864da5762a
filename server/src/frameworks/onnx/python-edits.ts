import { insertAt, lineStart, nextLineStart, type Edit } from "../../core/edit";
import type { Span } from "../../core/span";

/** The start of each line that begins a top-level statement, among strings that may hold such lines. */
const TOP_LEVEL = /"""[^]*?"""|'''[^]*?'''|#.*|^(?<statement>[@\w])/gm;

/** Brings names of `torch.onnx` into a module, beside its other imports. No edit where it has them all. */
export function importing(names: readonly string[], file: string, text: string): Edit[] {
  const imports = [...text.matchAll(/^from torch\.onnx[\w.]* import (\([^)]*\)|.*)/gm)].map(([, list]) => list).join();
  const missing = names.filter((name) => !new RegExp(`\\b${name}\\b(?!\\s+as\\b)`).test(imports));
  if (missing.length === 0) return [];
  const starts = statementStarts(text, 0);
  const isImport = (start: number) => text.startsWith("import ", start) || text.startsWith("from ", start);
  const line = `from torch.onnx import ${missing.join(", ")}\n`;
  const firstOther = starts.findIndex((start) => !isImport(start));
  const lastImport = starts.slice(0, firstOther < 0 ? undefined : firstOther).at(-1);
  if (lastImport !== undefined) return [afterStatement({ file, start: lastImport, end: lastImport }, text, line)];
  return [starts[0] === undefined ? appending(file, text, line, 1) : insertAt(file, starts[0], `${line}\n\n`)];
}

/** Puts whole lines after the top-level statement in which `span` stands. */
export function afterStatement(span: Span, text: string, lines: string): Edit {
  let end = statementStarts(text, nextLineStart(text, span.start))[0] ?? text.length;
  // Blank lines and comments before the next statement belong to it.
  while (end > span.start && /^(#|\s*$)/.test(text.slice(lineStart(text, end - 1), end)))
    end = lineStart(text, end - 1);
  return insertAt(span.file, end, text[end - 1] === "\n" ? lines : `\n${lines}`);
}

export function appending(file: string, text: string, lines: string, blankLines: number): Edit {
  const breaks = text.slice(text.trimEnd().length).split("\n").length - 1;
  return insertAt(file, text.length, "\n".repeat(text === "" ? 0 : Math.max(0, blankLines + 1 - breaks)) + lines);
}

function statementStarts(text: string, from: number): number[] {
  return [...text.matchAll(TOP_LEVEL)].flatMap(({ index, groups }) =>
    groups?.statement && index >= from ? [index] : [],
  );
}
