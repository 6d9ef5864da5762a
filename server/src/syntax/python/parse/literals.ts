import { computed, verbatim, type SourceString } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import { UNKNOWN, type Value } from "../values/values";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", a: "\x07", b: "\b", f: "\f", v: "\v" };
const SPECIAL = /\\(?:\r?\n|x[\da-fA-F]{2}|u[\da-fA-F]{4}|[0-7]{1,3}|[\\'"abfnrtv])|\r\n|\{\{|\}\}/g;

/** The runs of text between a literal's quotes and fields. `prefix` is what stands before the quotes, in lower case. */
export function stringRuns(written: string, span: Span, prefix: string): SourceString[] {
  const runs: SourceString[] = [];
  const part = (start: number, end: number) => ({ file: span.file, start: span.start + start, end: span.start + end });
  let copied = 0;
  for (const { 0: special, index } of written.matchAll(SPECIAL)) {
    const meaning = meaningOf(special, prefix);
    if (meaning === special) continue;
    runs.push(verbatim(written.slice(copied, index), part(copied, index)));
    copied = index + special.length;
    runs.push(computed(meaning, part(index, copied)));
  }
  runs.push(verbatim(written.slice(copied), part(copied, written.length)));
  return runs;
}

function meaningOf(special: string, prefix: string): string {
  if (special === "\r\n") return "\n";
  if (!special.startsWith("\\")) return prefix.includes("f") ? special.charAt(0) : special;
  if (prefix.includes("r")) return special;
  const escape = special.slice(1);
  if (escape.endsWith("\n")) return "";
  if (/^[xu]/.test(escape)) return String.fromCharCode(parseInt(escape.slice(1), 16));
  return /^\d/.test(escape) ? String.fromCharCode(parseInt(escape, 8)) : (ESCAPES[escape] ?? escape);
}

export function numberOf(written: string): Value {
  const float = /^[\d_]*[.e]/i.test(written);
  const value = Number(written.replaceAll("_", ""));
  const exact = float ? Number.isFinite(value) : Number.isSafeInteger(value);
  return exact ? { kind: "number", value, float } : UNKNOWN;
}

/** What `str()` gives, for the values where that is plain. */
export function printed(value: Value): string | undefined {
  switch (value.kind) {
    case "none":
      return "None";
    case "boolean":
      return value.value ? "True" : "False";
    case "number":
      return value.float && Number.isInteger(value.value) ? value.value.toFixed(1) : String(value.value);
    case "string":
      return value.text.value;
    default:
      return undefined;
  }
}
