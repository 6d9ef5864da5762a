// Where and how new code goes into the text of a Python module.
import { insertAt, nextLineStart, type Edit } from "../../../core/edit";
import { outermostOf, outline, statementAt, type Statement } from "../parse/outline";

/** Before the first import that may have others before it, or else after the docstring. */
export function importOffset(text: string): number {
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
 * Adds definitions to a module, with the lines of `imports`: after the module-level statement at `after`, or else at the end
 * but before a script's `__main__` block.
 */
export function adding(
  file: string,
  text: string,
  code: string,
  { after, imports: lines = "" }: { after?: number; imports?: string },
): Edit[] {
  const { body } = outline(text);
  const anchor = after === undefined ? undefined : statementAt({ body }, after);
  const main = body.findIndex(({ head }) => /^if __name__ ==/.test(text.slice(head.start, head.end)));
  const first = anchor && outermostOf(anchor);
  const previous = first ? (first.arms?.at(-1) ?? first) : body.at(main > 0 ? main - 1 : -1);
  const offset = previous ? nextLineStart(text, previous.end) : text.length;

  const before = text.slice(0, offset);
  const lineBreak = before === "" || before.endsWith("\n") ? "" : "\n";
  const rest = text.slice(offset);
  const blankLines = /^(\r?\n){0,2}/.exec(rest)?.[0].split("\n").length ?? 1;
  const trailer = rest.trim() === "" ? "" : "\n".repeat(3 - blankLines);
  const imports = lines === "" ? [] : [insertAt(file, importOffset(text), lines)];
  const inPlace = imports.filter(({ span }) => span.start >= offset);
  const head = lineBreak + inPlace.map((edit) => edit.text).join("");
  const gap = before === "" && head === "" ? "" : "\n\n";
  return [insertAt(file, offset, head + gap + code + trailer), ...imports.filter((edit) => !inPlace.includes(edit))];
}
