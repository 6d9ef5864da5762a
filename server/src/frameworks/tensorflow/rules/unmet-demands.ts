import { uniqueBy } from "../../../core/collections";
import { goingTo } from "../../../core/edit";
import type { Fault } from "../../../core/finding";
import { spanKey } from "../../../core/span";
import { checkable } from "../dispatch/defects";
import type { Demand } from "../model/facts";
import { definitionFor, type TensorFlowOp } from "../model/op";
import type { OpDef } from "../model/op-def";

/**
 * One fault for each place in a kernel class that asks for what the op lacks, however many registrations share the class.
 * `explain` gives the message, or nothing for a demand that is met. No edit is sure, since the class may serve other ops.
 */
export function unmetDemands(op: TensorFlowOp, explain: (demand: Demand, opDef: OpDef) => string | undefined): Fault[] {
  const unmet = checkable(op).flatMap(({ kernel, opDef }) =>
    (kernel.demands ?? []).flatMap((demand) => {
      const message = explain(demand, opDef);
      return message === undefined ? [] : [{ kernel, demand, message }];
    }),
  );
  // A registration that is always there speaks for those that a macro would add.
  unmet.sort((a, b) => Number(!!a.kernel.scope.isSwitchedOn) - Number(!!b.kernel.scope.isSwitchedOn));
  // TensorFlow keeps the arguments and attrs of its public ops from release to release, but not those of its private ones.
  const mayDiffer = op.catalog?.release.isPinned === false && op.name.startsWith("_");
  return uniqueBy(unmet, ({ kernel, demand }) => `${kernel.scope.role} ${spanKey(demand.span)}`).map(
    ({ kernel, demand, message }) => {
      const isBeside = demand.span.file === kernel.span.file;
      const definition = definitionFor(op, kernel);
      return {
        op: op.name,
        at: kernel,
        span: isBeside ? demand.span : undefined,
        severity: mayDiffer ? "hint" : undefined,
        message: mayDiffer
          ? `${message} That is so in TensorFlow ${op.catalog?.release.version}; your release may differ.`
          : message,
        related: [
          isBeside
            ? { span: kernel.span, message: `The class is registered for ${op.name}.` }
            : { span: demand.span, message: "The kernel asks for it here." },
        ],
        fixes: () => (definition ? goingTo(`Show the definition of ${op.name}`, definition) : []),
      };
    },
  );
}
