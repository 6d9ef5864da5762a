import type { Fix } from "../../../core/edit";
import { nearest } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { didYouMean } from "../../../core/text/wording";
import { checkable, unknownConstraints } from "../dispatch/defects";
import type { Constraint, Demand, TensorFlowKernel } from "../model/facts";
import type { TensorFlowOp } from "../model/op";
import { attrOf, kindOf, type OpDef } from "../model/op-def";
import {
  callRemoval,
  changing,
  editing,
  isAt,
  removingUse,
  replacement,
  writingOut,
  type FixTarget,
} from "./kernel-fixes";
import { unmetDemands } from "./unmet-demands";
import { byUse, macroPath, someOf } from "./wording";

export const unknownAttr = rule({
  code: "tf/unknown-attr",
  severity: "error",
  summary: "A kernel constrains or requires an attr that its op lacks, or has with another kind.",
  *check(op: TensorFlowOp, registry: Registry) {
    const faults = checkable(op).flatMap(({ kernel, opDef }) =>
      unknownConstraints(kernel, opDef).map((constraint) => ({ kernel, opDef, constraint })),
    );
    for (const group of byUse(faults, ({ kernel }) => kernel)) {
      const [{ kernel, opDef, constraint }] = group;
      const attrs = [...new Map(group.map((each) => [each.constraint.attr, each.constraint])).values()];
      const path = macroPath(kernel);
      const kernels = group.filter((each) => each.constraint.attr === constraint.attr).map((each) => each.kernel);
      yield {
        op: op.name,
        at: kernel,
        message:
          `${attrs.map((each) => explainUnknownAttr(each, opDef)).join(" ")}${path && ` The constraint comes from ${path}.`} ` +
          `A ${kernel.device} call that gets as far as this constraint throws, even if another kernel fits.`,
        fixes: () => fixes(kernel, constraint, opDef, { kernels, defect: "unknown-attr", registry }),
      };
    }
    yield* unmetDemands(op, explainRequiredAttr);
  },
});

/** Any node may carry attrs that start with `_`. */
function explainRequiredAttr(demand: Demand, opDef: OpDef): string | undefined {
  if (demand.kind !== "attr" || demand.name.startsWith("_") || attrOf(opDef, demand.name)) return undefined;
  const names = (opDef.attr ?? []).map(({ name }) => name);
  return (
    `The kernel's constructor requires the attr ${demand.name}, but ${opDef.name} has ` +
    `${names.length > 0 ? `only ${someOf(names)}` : "no attrs"}. The first call throws.${didYouMean(nearest(demand.name, names))}`
  );
}

export function explainUnknownAttr({ attr, kind }: Constraint, opDef: OpDef): string {
  const declared = attrOf(opDef, attr);
  if (declared) return `The attr ${attr} of ${opDef.name} is declared as ${declared.type}, not ${kind}.`;
  const others = (opDef.attr ?? []).filter((each) => kindOf(each) === kind).map(({ name }) => name);
  return `${opDef.name} has no attr ${attr}${others.length > 0 ? `, only ${someOf(others)}` : `, nor any ${kind} attr`}.`;
}

/** The op's attrs of the constraint's kind that the registration leaves free, the likeliest first. */
export function freeAttrs(
  { attr, kind }: Constraint,
  { constraints }: Pick<TensorFlowKernel, "constraints">,
  opDef: OpDef,
): string[] {
  const names = (opDef.attr ?? []).filter((each) => kindOf(each) === kind).map(({ name }) => name);
  const free = names.filter((name) => !constraints.some((each) => each.attr === name));
  const likeliest = nearest(attr, free);
  return free.sort((a, b) => Number(b === likeliest) - Number(a === likeliest));
}

function fixes(kernel: TensorFlowKernel, constraint: Constraint, opDef: OpDef, target: FixTarget): Fix[] {
  const { attrSpan, callSpan } = constraint;
  const isThisOne = (each: Constraint) => each === constraint;
  const orWrittenOut = (title: string, inPlace: Fix[], update: Partial<Constraint> | "drop") =>
    inPlace.length > 0
      ? inPlace
      : writingOut(`${title}, in place of the macro`, target, changing("constraints", isThisOne, update));

  const renames = freeAttrs(constraint, kernel, opDef).flatMap((attr) => {
    const change = changing("constraints", (each) => isAt(each.attrSpan, attrSpan), { attr });
    return orWrittenOut(
      `Constrain ${attr}`,
      editing(`Change to ${attr}`, replacement(attrSpan, attr), target, change),
      { attr },
    );
  });
  const drop = changing("constraints", (each) => isAt(each.callSpan, callSpan), "drop");
  const removal = editing("Remove the constraint", callRemoval(callSpan, target.registry), target, drop);
  const edits = [...renames, ...orWrittenOut("Register without the constraint", removal, "drop")];
  return edits.length > 0 ? edits : removingUse("Remove the registration", kernel, "unknown-attr", target.registry);
}
