import { rule } from "../../../core/rule";
import type { Refusal } from "../model/facts";

/** An IMPL library only adds kernels. */
export const defInImplBlock = rule({
  code: "torch/def-in-impl-block",
  severity: "error",
  summary: "An IMPL library defines an op.",
  *check(refusal: Refusal) {
    if (refusal.kind !== "def-in-impl-block") return;
    yield {
      op: refusal.op,
      message: `An IMPL library cannot define ${refusal.op ?? "an op"}, so loading fails. Define it in a fragment.`,
      at: refusal,
      fixes: () => refusal.fixes ?? [],
    };
  },
});
