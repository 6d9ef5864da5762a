import { unique } from "../../../core/collections";
import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { listed } from "../../../core/text/wording";
import { DEFAULT_DEVICE } from "../model/device";
import { kernels } from "../model/facts";
import { gradientFunctions } from "../model/gradients";
import { canClaimLack, gatherOp, withoutTests, type TensorFlowOp } from "../model/op";
import { opOfUse, type TensorFlowUse } from "../model/uses";

/** The forward pass runs, so the fault shows only once the model is trained. */
export const gradientWithoutKernel = rule({
  code: "tf/gradient-without-kernel",
  severity: "warning",
  summary: "A gradient calls an op that has no kernel on a device where the forward op has one.",
  *check(use: TensorFlowUse, registry: Registry) {
    const owners = use.within && use.isSure ? registry.get(gradientFunctions, use.within) : [];
    const name = owners.length > 0 ? opOfUse(use, registry) : undefined;
    if (name === undefined) return;
    const called = gatherOp(name, registry);
    for (const { op } of called.definition ? owners : []) {
      const forward = withoutTests(gatherOp(op, registry).kernels).filter((kernel) => !isBuiltIn(kernel));
      const lacking = unique(forward.map(({ device }) => device)).filter((device) => lacks(called, device, registry));
      if (lacking.length === 0) continue;
      yield {
        op: name,
        at: use,
        message: `The gradient of ${op} calls ${name}, which has no ${listed(lacking, "or")} kernel. ${op} has one, so taking the gradient there raises.`,
      };
    }
  },
});

/** Where only another device lacks a kernel, TensorFlow places the op on the CPU. */
function lacks(op: TensorFlowOp, device: string, registry: Registry): boolean {
  const all = [...op.kernels, ...registry.getAnywhere(kernels, op.name)];
  const serving = [device, DEFAULT_DEVICE, "CPU"];
  return (
    device !== DEFAULT_DEVICE &&
    !all.some((kernel) => serving.includes(kernel.device)) &&
    canClaimLack(op, device, registry)
  );
}
