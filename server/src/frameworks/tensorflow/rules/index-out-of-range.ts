import { rule } from "../../../core/rule";
import { counted } from "../../../core/text/wording";
import type { Demand } from "../model/facts";
import type { TensorFlowOp } from "../model/op";
import type { OpDef } from "../model/op-def";
import { unmetDemands } from "./unmet-demands";

export const indexOutOfRange = rule({
  code: "tf/index-out-of-range",
  severity: "error",
  summary: "A kernel reads an input, or sets an output, at an index that its op lacks.",
  check: (op: TensorFlowOp) => unmetDemands(op, explain),
});

function explain(demand: Demand, opDef: OpDef): string | undefined {
  if (demand.kind === "attr") return undefined;
  const { kind, index, method } = demand;
  const args = (kind === "input" ? opDef.inputArg : opDef.outputArg) ?? [];
  // Each tensor of a list has an index of its own.
  if (index < args.length || args.some(({ numberAttr, typeListAttr }) => numberAttr ?? typeListAttr)) return undefined;
  const outcome = method.endsWith("allocate_output") ? "Every call fails." : "The first call aborts the process.";
  return `The kernel uses ${kind} ${index}, but ${opDef.name} has ${counted(args.length, kind)}, counted from 0. ${outcome}`;
}
