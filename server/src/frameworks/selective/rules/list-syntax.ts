import type { Fault } from "../../../core/finding";
import type { ListFile } from "../model/facts";

/** The header tool throws on anything but a JSON list of pairs. */
export function listSyntax(lists: readonly ListFile[]): Fault[] {
  return lists.flatMap((list) =>
    list.problems.map(({ message, span, fixes }) => ({
      code: "ops-list/syntax",
      severity: "error",
      at: list,
      span,
      message,
      fixes: () => fixes,
    })),
  );
}
