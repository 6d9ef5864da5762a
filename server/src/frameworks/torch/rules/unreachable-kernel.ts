import { isBuiltIn, placeOf } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { fallbacks, kernels } from "../model/facts";
import { EXPLICIT, IMPLICIT, isBackendKey, NON_FUNCTIONAL } from "../model/keys";
import type { TorchOp } from "../model/op";
import { parsePrinted, printPlainType } from "../schema";
import { isIncomplete, serves } from "./evidence";
import { rekeying } from "./fixes/rekey";

/** The keys that a call with no tensor can reach. */
const TENSORLESS_KEYS = [IMPLICIT, EXPLICIT, NON_FUNCTIONAL, "BackendSelect", "ADInplaceOrView", "Undefined"];

/** A device's key comes from the tensors in a call, so with none its kernel is never chosen. */
export const unreachableKernel = rule({
  code: "torch/unreachable-kernel",
  severity: "error",
  summary: "An op with no tensor argument has only device kernels.",
  *check(op: TorchOp, registry: Registry) {
    const { definition } = op;
    if (!definition || isBuiltIn(definition) || definition.origin === "native_yaml") return;
    const kernel = op.kernels.find((each) => isBackendKey(each.key) && each.key !== "Meta" && serves(definition, each));
    if (!kernel || op.definitions.some((each) => mayCarryKeys(each.schema))) return;
    if (
      registry.getAnywhere(kernels, op.name).some((each) => TENSORLESS_KEYS.includes(each.key) && serves(each, kernel))
    )
      return;
    if (isIncomplete("kernel", op, kernel, registry)) return;
    if (registry.getAnywhere(fallbacks, "BackendSelect").some((each) => !each.fallthrough)) return;
    const span = placeOf(definition);
    yield {
      op: op.name,
      message: `${op.name} has no tensor argument to dispatch on. Its ${kernel.key} kernel is never chosen, and every call raises.`,
      at: kernel,
      related: span && [{ span, message: "The schema." }],
      fixes: () => rekeying(op, kernel, EXPLICIT, registry),
    };
  },
});

/** Generous, since a call from C++ also takes keys from a generator and from optional lists of tensors. */
function mayCarryKeys(printed: string | undefined): boolean {
  const schema = parsePrinted(printed);
  return (
    !schema ||
    schema.variadic ||
    schema.arguments.some(({ type }) => /^(Tensor|Generator)\b/.test(printPlainType(type)))
  );
}
