import { replacing } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { nearestOp } from "../../tensorflow/model/op";
import type { OpUses } from "../model/subjects";
import { isUnknownOp, unknownOpMessage } from "../model/unknown-ops";

/** The header tool takes a list on trust, so the build silently lacks the op that was meant. */
export const unknownListedOp = rule({
  code: "ops-list/unknown-op",
  severity: "warning",
  summary: "An ops list names an op that nothing defines.",
  check({ op, entries }: OpUses, registry: Registry) {
    if (entries.length === 0 || !isUnknownOp(op, registry)) return [];
    const meant = nearestOp(op.name, registry);
    return entries.map((entry) => ({
      op: op.name,
      at: entry,
      span: entry.opSpan,
      message: unknownOpMessage(op.name, "this entry keeps no op", meant),
      fixes: () => (meant === undefined ? [] : replacing(`Change to ${meant}`, entry.opSpan, JSON.stringify(meant))),
    }));
  },
});
