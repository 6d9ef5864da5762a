import { rule } from "../../../core/rule";
import type { Refusal } from "../model/facts";

/** A call may repeat its library's key, but not name another. */
export const keyMismatch = rule({
  code: "torch/key-mismatch",
  severity: "error",
  summary: "A call gives a key other than its library's.",
  *check(refusal: Refusal) {
    if (refusal.kind !== "key-mismatch") return;
    yield {
      op: refusal.op,
      message: `This registers for ${refusal.key} in a library for ${refusal.libraryKey}, so loading fails.`,
      at: refusal,
      fixes: () => refusal.fixes ?? [],
    };
  },
});
