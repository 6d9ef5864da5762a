import { EVENT_ID } from "js-yaml";
import { groupBy } from "../../core/collections";
import { eventsOf } from "./events";

export interface BrokenEntry {
  readonly start: number;
  readonly end: number;
  readonly reason: string;
}

interface SourceLine {
  readonly start: number;
  readonly end: number;
  readonly indentation: string;
  readonly content: string;
}

type EntryLines = [SourceLine, ...SourceLine[]];

const ITEM = /^-(\s|$)/;
const KEY = /^[^:]+:(\s|$)/;
const KEY_OF_BLOCK = /^[^:]+:\s*(#.*)?$/;
const NO_CONTENT = /^(#|$|---(\s|$))/;

/**
 * The parser stops at its first error, so this finds the entries to leave out by parsing each alone: those of the top
 * level, and the items of a list under a top-level key.
 */
export function brokenEntries(text: string): BrokenEntry[] {
  const lines = contentLines(text);
  const first = lines.find(({ content }) => ITEM.test(content) || KEY.test(content));
  if (!first) return [];
  if (ITEM.test(first.content)) return brokenItems(text, lines, first.indentation);

  const startsField = (line: SourceLine) => line.indentation.length <= first.indentation.length && !isItem(line);
  return entriesOf(lines, startsField).flatMap((entry) => {
    const broken = check(text, entry, EVENT_ID.MAPPING, first.indentation);
    const [head, ...body] = entry;
    if (broken.length === 0 || !KEY_OF_BLOCK.test(head.content)) return broken;
    const items = brokenItems(text, body, usualIndentation(body.filter(isItem)));
    return items.length > 0 ? items : broken;
  });
}

function brokenItems(text: string, lines: readonly SourceLine[], indentation: string): BrokenEntry[] {
  const entries = entriesOf(lines, (line) => line.indentation.length <= indentation.length);
  return entries.flatMap((entry) => check(text, entry, EVENT_ID.SEQUENCE, indentation));
}

function check(text: string, entry: EntryLines, wanted: number, indentation: string): BrokenEntry[] {
  const [head] = entry;
  const place = { start: head.start + head.indentation.length, end: (entry.at(-1) ?? head).end };
  const events = eventsOf(text.slice(head.start, place.end));
  if (typeof events === "string") return [{ ...place, reason: events }];
  if (head.indentation !== indentation) return [{ ...place, reason: "it is indented unlike the other entries" }];
  if (events[1]?.type === wanted) return [];
  return [{ ...place, reason: wanted === EVENT_ID.SEQUENCE ? "it lacks its dash" : "it lacks its colon" }];
}

function entriesOf(lines: readonly SourceLine[], startsEntry: (line: SourceLine) => boolean): EntryLines[] {
  const entries: EntryLines[] = [];
  for (const line of lines) {
    const open = entries.at(-1);
    if (open && !startsEntry(line)) open.push(line);
    else entries.push([line]);
  }
  return entries;
}

function isItem(line: SourceLine): boolean {
  return ITEM.test(line.content);
}

function usualIndentation(lines: readonly SourceLine[]): string {
  const groups = [...groupBy(lines, (line) => line.indentation)];
  return groups.sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? "";
}

function contentLines(text: string): SourceLine[] {
  const lines: SourceLine[] = [];
  for (const { index: start, 0: whole, 1: indentation = "", 2: content = "" } of text.matchAll(/^([ \t]*)(.*)/gm)) {
    if (!NO_CONTENT.test(content)) lines.push({ start, end: start + whole.length, indentation, content });
  }
  return lines;
}
