import type { Parsed, TextChange } from "./types";

const MAX_REPAIRS = 100;

/** The changes, in order, after which `parse` accepts the text. Undefined where some problem has no repair. */
export function repairs(text: string, parse: (text: string) => Parsed<unknown>): TextChange[] | undefined {
  const changes: TextChange[] = [];
  let growth = 0;
  while (changes.length <= MAX_REPAIRS) {
    const { problem } = parse(text);
    if (!problem) return changes;
    const { repair } = problem;
    if (!repair || repair.start - growth < (changes.at(-1)?.end ?? 0)) return undefined;
    changes.push({ start: repair.start - growth, end: repair.end - growth, text: repair.text });
    text = text.slice(0, repair.start) + repair.text + text.slice(repair.end);
    growth += repair.text.length - (repair.end - repair.start);
  }
  return undefined;
}
