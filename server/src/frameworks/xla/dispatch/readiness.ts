import { verdict, type Verdicts } from "../../../core/answers/readiness";
import type { Registry } from "../../../core/registry";
import { lowerings } from "../model/facts";
import { hasLowering } from "../model/op";

export function readiness(op: string, registry: Registry): Verdicts {
  const isLowered = hasLowering(op, registry);
  if (isLowered === undefined) return { compile: verdict("unknown", "It may have a lowering that could not be read.") };
  return {
    compile: isLowered
      ? verdict("ok", "It has an XLA lowering.", registry.getAnywhere(lowerings, op)[0]?.span)
      : verdict("fails", "It has no XLA lowering, so jit_compile=True throws. Add one with REGISTER_XLA_OP."),
  };
}
