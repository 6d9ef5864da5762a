import { goingTo } from "../../../core/edit";
import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { loadsWith, Stage } from "../../../core/scope";
import { sameSpan } from "../../../core/span";
import { definitions, type TorchDefinition, type TorchKernel } from "../model/facts";
import type { TorchOp } from "../model/op";
import { earlyCalls, type EarlyCall } from "../read/python/facts";
import { isIncomplete, serves } from "./evidence";

/** `register_fake` and its kin look the op up at once. `impl` and `register_kernel` do not, and may come first. */
export const usedBeforeDefinition = rule({
  code: "torch/used-before-definition",
  severity: "error",
  summary: "register_fake or its like runs before the op is defined.",
  *check(op: TorchOp, registry: Registry) {
    for (const kernel of op.kernels) {
      if (kernel.lookedUpBy === undefined || kernel.guard !== undefined || op.definitions.some(isBuiltIn)) continue;
      const all = registry.getAnywhere(definitions, op.name).filter((each) => serves(each, kernel));
      const state = registry.get(earlyCalls, op.name).find(({ span }) => sameSpan(span, kernel.span));
      const [first] = all;
      if (!first || !all.every((definition) => comesLater(definition, kernel, state))) continue;
      if (isIncomplete("definition", op, kernel, registry)) continue;
      const load = first.scope.stage === Stage.build ? state?.laterLoad : undefined;
      yield {
        op: op.name,
        at: kernel,
        message: `${kernel.lookedUpBy} runs before ${load ? `the library that defines ${op.name} is loaded` : `${op.name} is defined`}. The import raises.`,
        related: [
          load
            ? { span: load, message: "The library is loaded here." }
            : { span: first.span, message: "The definition." },
        ],
        fixes: () =>
          goingTo(load ? "Go to where it is loaded" : "Go to the definition", { ...first, span: load ?? first.span }),
      };
    }
  },
});

function comesLater(definition: TorchDefinition, kernel: TorchKernel, state: EarlyCall | undefined): boolean {
  const { scope, span, guarded } = definition;
  if (scope.stage === Stage.build) return state?.laterLoad !== undefined;
  if (guarded) return false;
  if (scope.unit === kernel.scope.unit) return loadsWith(scope, kernel.scope) && definition.sequence > kernel.sequence;
  if (!state || scope.body !== undefined || span.file !== scope.unit) return false;
  return (
    state.later.includes(scope.unit) ||
    state.running.some(({ file, offset }) => file === scope.unit && offset < span.start)
  );
}
