import { lineStart } from "../../core/edit";

/** An `#if` that is open at some place. */
export interface Condition {
  /** Where its first line starts. */
  readonly start: number;
  /** Its `#if` line, and each `#elif` or `#else` up to the branch that the place is in. */
  readonly lines: readonly string[];
}

const DIRECTIVE = /^[ \t]*#[ \t]*(if|el|endif)(?:.*\\\r?\n)*.*/gm;

/** The conditionals that open after `from` and are still open at `to`, outermost first. */
export function conditionsBetween(text: string, from: number, to: number): Condition[] {
  const open: { start: number; lines: string[] }[] = [];
  const first = lineStart(text, from);
  for (const { 0: line, 1: keyword, index } of text.slice(first, to).matchAll(DIRECTIVE)) {
    if (keyword === "if") open.push({ start: first + index, lines: [] });
    if (keyword === "endif") open.pop();
    else open.at(-1)?.lines.push(line.replaceAll("\r", "").trim());
  }
  return open;
}

/** Whole lines, to be compiled only under these conditions. */
export function underConditions(conditions: readonly Condition[], lines: string): string {
  return [...conditions.flatMap((condition) => condition.lines), lines, ...conditions.map(() => "#endif")].join("\n");
}
