import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { didYouMean } from "../../../core/text/wording";
import { isSurelyUndefined, nearestOp, type TensorFlowOp } from "../model/op";
import { editing, isAt, replacement } from "./kernel-fixes";
import { byUse } from "./wording";

/** Only a warning, since another library may define the op. */
export const undefinedOp = rule({
  code: "tf/undefined-op",
  severity: "warning",
  summary: "A kernel or gradient names an op that neither the files nor the catalog define.",
  *check(op: TensorFlowOp, registry: Registry) {
    if (!isSurelyUndefined(op, registry)) return;
    const meant = nearestOp(op.name, registry);
    for (const kernels of byUse(
      op.kernels.filter((kernel) => !isBuiltIn(kernel)),
      (kernel) => kernel,
    )) {
      const [{ nameSpan }] = kernels;
      yield {
        op: op.name,
        at: kernels[0],
        message: `No op is named ${op.name}. This kernel never runs unless another library defines it.${didYouMean(meant)}`,
        fixes: () =>
          meant === undefined
            ? []
            : editing(`Change to ${meant}`, replacement(nameSpan, meant), { kernels, registry }, (kernel) =>
                isAt(kernel.nameSpan, nameSpan) ? { ...kernel, op: meant } : kernel,
              ),
      };
    }
  },
});
