import { goingTo } from "../../../core/edit";
import { isBuiltIn } from "../../../core/fact";
import { rule } from "../../../core/rule";
import { opsetRanges, opsetsLabel, TARGETS } from "../model/opsets";
import { baseSlots, choose, slotsAround, targetsServedBy, type SymbolicGroup } from "../dispatch/table";

/** Replacing PyTorch's function is supported, but it holds only up to the next opset at which PyTorch has one. */
export const overriddenSymbolic = rule({
  code: "onnx/overridden-symbolic",
  severity: "info",
  summary: "A custom symbolic replaces a built-in one.",
  *check(group: SymbolicGroup) {
    for (const symbolic of group.symbolics) {
      if (symbolic.layer !== "custom" || isBuiltIn(symbolic)) continue;
      const [slots, base] = [slotsAround(symbolic, group), baseSlots(symbolic, group)];
      const replaced = targetsServedBy(symbolic, slots).filter((target) => choose(base, target));
      const hidden = replaced[0] === undefined ? undefined : choose(base, replaced[0])?.symbolic;
      if (!hidden) continue;
      const kept = TARGETS.filter((target) => choose(slots, target)?.symbolic.layer === "base");
      const rest = kept.length > 0 ? `, but not at ${opsetRanges(kept)}` : "";
      yield {
        op: group.name,
        at: symbolic,
        message: `${symbolic.function} replaces the built-in symbolic of ${group.name} at ${opsetsLabel(replaced)}${rest}.`,
        related: isBuiltIn(hidden) ? [] : [{ span: hidden.span, message: "The symbolic that it replaces." }],
        fixes: () => goingTo("Go to the symbolic that it replaces", hidden),
      };
    }
  },
});
