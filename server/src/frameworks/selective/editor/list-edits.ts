import { uniqueBy } from "../../../core/collections";
import { indentationAt, insertAt, lineStart, type Edit, type Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { listFiles, type ListFile } from "../model/facts";
import { comparePairs, formatOpsList, formatPair, meaningOf, type Pair } from "../model/pairs";

/** Offered for a well-formed list that is out of order or has repeats. */
export function sortActions(file: string, registry: Registry): Fix[] {
  const [list] = registry.get(listFiles, file);
  if (!list || list.problems.length > 0) return [];
  const tidy = uniqueBy(list.entries, meaningOf).sort(comparePairs);
  if (list.entries.every((entry, index) => entry === tidy[index])) return [];
  return [{ title: "Sort and remove repeats", edits: [rewriting(list, tidy, registry)] }];
}

export function rewriting({ span: { file } }: ListFile, pairs: readonly Pair[], registry: Registry): Edit {
  return { span: { file, start: 0, end: registry.text(file)?.length ?? 0 }, text: formatOpsList(pairs) };
}

/** Puts the pair where it keeps a sorted list sorted, laid out like its neighbours. */
export function inserting(list: ListFile, pair: Pair, registry: Registry): Edit {
  const [first, last] = [list.entries[0], list.entries.at(-1)];
  if (!first || !last) return rewriting(list, [pair], registry);
  const { file } = list.span;
  const text = registry.text(file) ?? "";
  const beginsLine = text.slice(lineStart(text, last.span.start), last.span.start).trim() === "";
  const separator = beginsLine ? `,\n${indentationAt(text, last.span.start)}` : ", ";
  const previous = list.entries.findLast((entry) => comparePairs(entry, pair) < 0);
  return previous
    ? insertAt(file, previous.span.end, separator + formatPair(pair))
    : insertAt(file, first.span.start, formatPair(pair) + separator);
}
