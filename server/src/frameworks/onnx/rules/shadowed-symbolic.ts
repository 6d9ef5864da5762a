import { indentationAt, replacing, type Fix } from "../../../core/edit";
import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { encloses } from "../../../core/span";
import type { Symbolic } from "../model/facts";
import { FIRST_OPSET, LAST_OPSET, opsetsLabel, PIVOT_OPSET, TARGETS } from "../model/opsets";
import { choose, slotsAround, type SymbolicsByOpset, type SymbolicGroup } from "../dispatch/table";
import { duplicates } from "./duplicate-symbolic";

/** An export takes the function nearest to its opset, from either layer, so a custom one may never be reached. */
export const shadowedSymbolic = rule({
  code: "onnx/shadowed-symbolic",
  severity: "warning",
  summary: "A custom symbolic is chosen for no opset.",
  *check(group: SymbolicGroup, registry: Registry) {
    if (group.incomplete) return;
    const duplicated = new Set([...duplicates(group)].flat());
    for (const symbolic of group.symbolics) {
      if (symbolic.layer !== "custom" || isBuiltIn(symbolic) || duplicated.has(symbolic)) continue;
      const slots = slotsAround(symbolic, group);
      // One function that is registered at several opsets, line by line, is in use if any of the lines is.
      if (TARGETS.some((target) => isSameFunction(choose(slots, target)?.symbolic, symbolic))) continue;

      const nearer = choose(slots, PIVOT_OPSET);
      const isTooNew = symbolic.opsets.every((opset) => opset > LAST_OPSET);
      const cause =
        nearer && !isTooNew
          ? `${isBuiltIn(nearer.symbolic) ? "PyTorch's own" : nearer.symbolic.function} at opset ${nearer.registeredAt} is nearer to every export`
          : `This exporter targets opsets ${FIRST_OPSET} to ${LAST_OPSET}`;
      yield {
        op: group.name,
        at: symbolic,
        message: `${symbolic.function}, registered for ${group.name} at ${opsetsLabel(symbolic.opsets)}, is never used. ${cause}.`,
        related:
          nearer && !isTooNew && !isBuiltIn(nearer.symbolic)
            ? [{ span: nearer.symbolic.span, message: "The nearer symbolic." }]
            : [],
        fixes: () => registerAt(isTooNew ? freeLastOpset(slots) : baseOpsets(slots), symbolic, registry),
      };
    }
  },
});

function isSameFunction(other: Symbolic | undefined, symbolic: Symbolic): boolean {
  return other?.layer === "custom" && other.function === symbolic.function;
}

function baseOpsets(slots: SymbolicsByOpset): number[] {
  return TARGETS.filter((opset) => slots.get(opset)?.layer === "base");
}

function freeLastOpset(slots: SymbolicsByOpset): number[] {
  return slots.get(LAST_OPSET)?.layer === "custom" ? [] : [LAST_OPSET];
}

function registerAt(opsets: readonly number[], { opsetSpan, form, removal }: Symbolic, registry: Registry): Fix[] {
  if (opsets.length === 0 || !opsetSpan) return [];
  const title = `Register at ${opsetsLabel(opsets)}`;
  if (opsets.length === 1) return replacing(title, opsetSpan, opsets.join());
  if (form === "decorator") return replacing(title, opsetSpan, `[${opsets.join(", ")}]`);
  if (!removal || !encloses(removal, opsetSpan)) return [];

  const text = registry.text(removal.file) ?? "";
  const [before, after] = [text.slice(removal.start, opsetSpan.start), text.slice(opsetSpan.end, removal.end)];
  const calls = opsets.map((opset) => `${before}${opset}${after}`.replaceAll("\r\n", "\n"));
  return replacing(title, removal, calls.join(`\n${indentationAt(text, removal.start)}`));
}
