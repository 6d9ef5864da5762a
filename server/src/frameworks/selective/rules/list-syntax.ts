import { rule } from "../../../core/rule";
import type { ListFile } from "../model/facts";

/** The header tool throws on anything but a JSON list of pairs. */
export const listSyntax = rule({
  code: "ops-list/syntax",
  severity: "error",
  summary: "An ops list is empty, is not JSON, or is not a list of pairs of strings.",
  check(lists: readonly ListFile[]) {
    return lists.flatMap((list) =>
      list.problems.map(({ message, span, fixes }) => ({
        at: list,
        span,
        message,
        fixes: () => fixes,
      })),
    );
  },
});
