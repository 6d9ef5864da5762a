import type { Fault } from "../../../core/finding";
import type { Refusal } from "../model/facts";

/** An IMPL library only adds kernels. */
export function* defInImplBlock(refusal: Refusal): Iterable<Fault> {
  if (refusal.kind !== "def-in-impl-block") return;
  yield {
    code: "torch/def-in-impl-block",
    severity: "error",
    op: refusal.op,
    message: `An IMPL library cannot define ${refusal.op ?? "an op"}, so loading fails. Define it in a fragment.`,
    at: refusal,
    fixes: () => refusal.fixes ?? [],
  };
}
