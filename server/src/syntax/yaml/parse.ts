import type { Span } from "../../core/span";
import { brokenEntries, type BrokenEntry } from "./broken-entries";
import { eventsOf } from "./events";
import type { YamlNode } from "./node";
import { buildTree } from "./tree";

interface YamlDocument {
  /** The file's first document, less the entries that are not valid YAML. */
  readonly root?: YamlNode;
  readonly problems: readonly YamlProblem[];
}

export interface YamlProblem {
  readonly span: Span;
  readonly reason: string;
}

/** Throws only `LimitError`, for deep nesting and for aliases that multiply. */
export function parseYaml(file: string, written: string): YamlDocument {
  // Text that is pasted from a web page has no-break spaces, which YAML would take for letters.
  const text = written.replaceAll("\u00a0", " ");
  const events = eventsOf(text);
  if (typeof events !== "string") return { root: buildTree(file, text, events), problems: [] };

  const broken = brokenEntries(text);
  const rest = blankOut(text, broken);
  const restEvents = eventsOf(rest);
  if (typeof restEvents === "string") {
    return { problems: [{ span: { file, start: 0, end: text.length }, reason: events }] };
  }
  return {
    root: buildTree(file, rest, restEvents),
    problems: broken.map(({ start, end, reason }) => ({ span: { file, start, end }, reason })),
  };
}

/** Keeps every offset. */
function blankOut(text: string, entries: readonly BrokenEntry[]): string {
  let result = "";
  for (const { start, end } of entries) result += text.slice(result.length, start) + " ".repeat(end - start);
  return result + text.slice(result.length);
}
