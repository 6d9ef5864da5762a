import type { Fault } from "../../../core/finding";
import type { Refusal } from "../model/facts";

/** A call may repeat its library's key, but not name another. */
export function* keyMismatch(refusal: Refusal): Iterable<Fault> {
  if (refusal.kind !== "key-mismatch") return;
  yield {
    code: "torch/key-mismatch",
    severity: "error",
    op: refusal.op,
    message: `This registers for ${refusal.key} in a library for ${refusal.libraryKey}, so loading fails.`,
    at: refusal,
    fixes: () => refusal.fixes ?? [],
  };
}
