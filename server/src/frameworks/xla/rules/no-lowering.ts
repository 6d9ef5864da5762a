import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { compiledFunctions, opOfUse, type TensorFlowUse } from "../../tensorflow/model/uses";
import { hasLowering } from "../model/op";

export const noLowering = rule({
  code: "xla/no-lowering",
  severity: "error",
  summary: "A function with jit_compile=True calls an op that XLA cannot lower.",
  *check(use: TensorFlowUse, registry: Registry) {
    const [compiler] = use.within && use.isSure ? registry.get(compiledFunctions, use.within) : [];
    const op = compiler && opOfUse(use, registry);
    if (!compiler || op === undefined || hasLowering(op, registry) !== false) return;
    yield {
      severity: compiler.scope.role === "test" ? ("hint" as const) : undefined,
      op,
      at: use,
      message: `XLA has no lowering for ${op}. The first call of the compiled function throws InvalidArgumentError.`,
      related: [{ span: compiler.span, message: "Compiled here." }],
    };
  },
});
