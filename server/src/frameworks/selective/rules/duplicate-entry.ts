import { ensure } from "../../../core/collections";
import { replacing } from "../../../core/edit";
import { rule } from "../../../core/rule";
import type { ListFile } from "../model/facts";
import { formatPair, meaningOf } from "../model/pairs";
import type { ListEntry } from "../read/ops-list";

/** The header tool drops a repeated pair, so nothing is lost. */
export const duplicateEntry = rule({
  code: "ops-list/duplicate-entry",
  severity: "hint",
  summary: "An ops list has the same pair twice.",
  *check(lists: readonly ListFile[]) {
    for (const list of lists) {
      const firsts = new Map<string, ListEntry>();
      for (const [index, entry] of list.entries.entries()) {
        const first = ensure(firsts, meaningOf(entry), () => entry);
        if (first === entry) continue;
        // In a broken list, more than a comma may stand between two well-formed entries.
        const previous = list.problems.length === 0 ? list.entries[index - 1] : undefined;
        yield {
          op: entry.op,
          at: list,
          span: entry.span,
          message: `${formatPair(entry)} is already in this list.`,
          related: [{ span: first.span, message: "The first entry." }],
          fixes: () => replacing("Remove this entry", previous && { ...entry.span, start: previous.span.end }, ""),
        };
      }
    }
  },
});
