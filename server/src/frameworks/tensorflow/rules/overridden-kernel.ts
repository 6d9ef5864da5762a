import { goingTo } from "../../../core/edit";
import { isBuiltIn } from "../../../core/fact";
import { rule } from "../../../core/rule";
import { templateName } from "../model/cpp-names";
import { isClash, liveOverlaps } from "../dispatch/defects";
import type { TensorFlowOp } from "../model/op";
import { sharedConstraints } from "../dispatch/overlap";
import { byUse, originsOf, typesOf } from "./wording";

export const overriddenKernel = rule({
  code: "tf/overridden-kernel",
  severity: "info",
  summary: "A kernel of a higher priority runs in place of another.",
  *check(op: TensorFlowOp) {
    if (op.kernels.every(({ priority }) => priority === 0)) return;
    const overrides = liveOverlaps(op).filter((overlap) => !isClash(overlap));
    for (const group of byUse(overrides, ({ later }) => later)) {
      const [{ earlier, later }] = group;
      const alike = group.filter(
        (each) => each.earlier.priority === earlier.priority && each.later.device === later.device,
      );
      const shared = alike.map((each) => ({ kernel: each.later, constraints: sharedConstraints(each) }));
      const [loser, winner] = earlier.priority < later.priority ? [earlier, later] : [later, earlier];
      const named = (kernel: typeof later) =>
        `${isBuiltIn(kernel) ? "TensorFlow's " : ""}${templateName(kernel.className)}`;
      yield {
        op: op.name,
        at: later,
        message: `On ${later.device}, ${named(winner)} runs in place of ${named(loser)} for ${typesOf(shared)}. Its priority is ${winner.priority}, against ${loser.priority}.${originsOf(shared)}`,
        rival: { fact: earlier, message: earlier === winner ? "The kernel that runs." : "The overridden kernel." },
        fixes: () => goingTo("Go to the kernel that wins", winner),
      };
    }
  },
});
