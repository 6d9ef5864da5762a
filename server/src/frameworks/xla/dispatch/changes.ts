// What changed in the kernels that XLA makes of an op's lowerings, backend by backend.
import { mapSides, unlessInTests, unlessUnread, type Comparison } from "../../../core/answers/change";
import { kernelChanges } from "../../tensorflow/dispatch/kernel-changes";
import { unreadKey, type TensorFlowKernel } from "../../tensorflow/model/facts";
import { withoutTests } from "../../tensorflow/model/op";
import { lowerings } from "../model/facts";
import { gatherXlaOp, kernelsOf, outcomesOf, targetsOf, united, type XlaOp } from "../model/op";

export const comparison: Comparison = {
  ops: (registry) => registry.keys(lowerings),
  between: (registries) => (name) => {
    const ops = mapSides(registries, (registry) => gatherXlaOp(name, registry));
    const facts = [ops.before, ops.after].flatMap((op) => [...op.builtIn, ...op.lowerings]);
    const gaps = [unreadKey("lowering", name), unreadKey("lowering")];
    const all = mapSides(ops, (op) => [...kernelsOf(op), ...untypedKernels(op)]);
    return kernelChanges(all, ops.before.op.definition?.opDef, registries).map((change) =>
      unlessInTests(unlessUnread(change, gaps, registries), facts),
    );
  },
};

/**
 * The lowerings of which nothing is known on any backend, as where the op's definition is not among the files. Each has only
 * the constraints that it names.
 */
function untypedKernels(op: XlaOp): TensorFlowKernel[] {
  return withoutTests(op.lowerings).flatMap((lowering) => {
    if (outcomesOf(lowering, op).some((outcome) => outcome !== "unknown")) return [];
    const constraints = [...united(lowering)].map(([attr, values]) => ({ attr, kind: "type" as const, values }));
    return targetsOf(lowering, op).map((device) => ({ ...lowering, device, constraints, hostMemory: [], priority: 0 }));
  });
}
