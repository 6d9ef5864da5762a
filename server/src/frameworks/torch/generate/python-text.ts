import { insertAt, nextLineStart, type Edit } from "../../../core/edit";
import { boundName, parseImports } from "../../../syntax/python/parse/imports";
import { outermostOf, outline, type Statement } from "../../../syntax/python/parse/outline";

const FROM_TYPING = ["Optional", "Sequence"];

/** The edit that imports what `code` names and the module does not have yet. */
export function importsFor(file: string, text: string, code: string): Edit[] {
  const lines = missingImports(text, code);
  return lines === "" ? [] : [insertAt(file, importOffset(text), lines)];
}

function missingImports(text: string, code: string): string {
  const imports = outline(text).imports.filter(({ parent }) => !parent);
  const bound = new Set(imports.flatMap(({ head }) => parseImports(text.slice(head.start, head.end)).map(boundName)));
  const lacks = (name: string) => !bound.has(name) && new RegExp(`(?<![\\w.])${name}[.[]`).test(code);
  const typing = FROM_TYPING.filter(lacks);
  return (
    (typing.length > 0 ? `from typing import ${typing.join(", ")}\n` : "") + (lacks("torch") ? "import torch\n" : "")
  );
}

/** Before the first import that may have others before it, or else after the docstring. */
function importOffset(text: string): number {
  const isPreamble = ({ start }: Statement) => /^([ru]?["']|from __future__)/i.test(text.slice(start, start + 15));
  const { body } = outline(text);
  const first = body.find((statement) => !isPreamble(statement));
  return first?.start ?? nextLineStart(text, body.at(-1)?.end ?? text.length);
}

/** A name that the module does not use yet. */
export function freshName(wanted: string, text: string): string {
  const taken = new Set(text.match(/\w+/g));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}_${number}`;
  return name;
}

/** One level of the module's own indentation. */
export function indentUnit(text: string): string {
  return /^(?:def|class|if|for|with|try)\b.*:\r?\n([ \t]+)\S/m.exec(text)?.[1] ?? "    ";
}

/**
 * Adds definitions to a module with what they import: after the module-level statement at `after`, or else at the end
 * but before a script's `__main__` block.
 */
export function adding(file: string, text: string, code: string, after?: number): Edit[] {
  const { body, all } = outline(text);
  const anchor = after === undefined ? undefined : all.findLast(({ start }) => start <= after);
  const main = body.findIndex(({ head }) => /^if __name__ ==/.test(text.slice(head.start, head.end)));
  const first = anchor && outermostOf(anchor);
  const previous = first ? (first.arms?.at(-1) ?? first) : body.at(main > 0 ? main - 1 : -1);
  const offset = previous ? nextLineStart(text, previous.end) : text.length;

  const before = text.slice(0, offset);
  const lineBreak = before === "" || before.endsWith("\n") ? "" : "\n";
  const rest = text.slice(offset);
  const blankLines = /^(\r?\n){0,2}/.exec(rest)?.[0].split("\n").length ?? 1;
  const trailer = rest.trim() === "" ? "" : "\n".repeat(3 - blankLines);
  const imports = importsFor(file, text, code);
  const inPlace = imports.filter(({ span }) => span.start >= offset);
  const head = lineBreak + inPlace.map((edit) => edit.text).join("");
  const gap = before === "" && head === "" ? "" : "\n\n";
  return [insertAt(file, offset, head + gap + code + trailer), ...imports.filter((edit) => !inPlace.includes(edit))];
}
