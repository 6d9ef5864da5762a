import { goingTo, removing } from "../../../core/edit";
import { areRivals, compareLoadOrder } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { EXPLICIT, IMPLICIT } from "../model/keys";
import type { TorchOp } from "../model/op";
import { kernelsApartFromRepeats } from "./evidence";
import { rekeying } from "./fixes/rekey";

/** The two composite keys fill the same rows, and what calls reach depends on which was registered first. */
export const compositeConflict = rule({
  code: "torch/composite-conflict",
  severity: "warning",
  summary: "One op has both a CompositeImplicitAutograd and a CompositeExplicitAutograd kernel.",
  *check(op: TorchOp, registry: Registry) {
    const kernels = kernelsApartFromRepeats(op);
    const explicits = kernels.filter((kernel) => kernel.key === EXPLICIT);
    for (const implicit of kernels.filter((kernel) => kernel.key === IMPLICIT)) {
      const explicit = explicits.findLast((other) => areRivals(other, implicit));
      if (!explicit) continue;
      const [earlier, later] = compareLoadOrder(implicit, explicit) <= 0 ? [implicit, explicit] : [explicit, implicit];
      const generated = implicit.origin === "native_yaml" && explicit.origin === "native_yaml";
      const outcome = generated ? "torchgen refuses the pair" : "Which one runs depends on the order of registration";
      yield {
        severity: generated ? "error" : undefined,
        op: op.name,
        message: `${op.name} has both a ${IMPLICIT} and a ${EXPLICIT} kernel. ${outcome}.`,
        at: later,
        rival: { fact: earlier, message: `The ${earlier.key} kernel, ${earlier.kernel}.` },
        fixes: () => [
          ...rekeying(op, implicit, "CPU", registry),
          ...[implicit, explicit].flatMap((kernel) => removing(`Remove the ${kernel.key} kernel`, kernel, registry)),
          ...goingTo("Go to the other kernel", earlier),
        ],
      };
    }
  },
});
