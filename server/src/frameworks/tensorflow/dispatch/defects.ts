import { ensure } from "../../../core/collections";
import { isBuiltIn } from "../../../core/fact";
import { feasibleValues, intersected } from "../model/constraints";
import { DEFAULT_DEVICE } from "../model/device";
import type { ArgumentName, Constraint, TensorFlowKernel } from "../model/facts";
import { definitionFor, type TensorFlowOp } from "../model/op";
import { argsOf, attrOf, kindOf, type OpDef } from "../model/op-def";
import { overlapsOf, sharedConstraints, type Overlap } from "./overlap";
import { isFeasible } from "../model/support";

// What can be wrong with a kernel. The rules report these, and a fix is offered only if it adds none.

export type Defect = "clash" | "unknown-attr" | "dead" | "unknown-host-memory";

/** The overlaps that a call can meet: not those at a type that the op refuses, nor where an unknown attr fails it first. */
export function liveOverlaps(op: TensorFlowOp): Overlap[] {
  if (op.kernels.length < 2) return [];
  return overlapsOf(op.kernels).filter((overlap) => {
    const shared = { constraints: sharedConstraints(overlap) };
    const opDef = definitionFor(op, overlap.later)?.opDef;
    return isFeasible(shared, opDef) && (!opDef || unknownConstraints(shared, opDef).length === 0);
  });
}

/** Whether the lookup fails on both, rather than preferring one. Among `DEFAULT` kernels it ignores priority. */
export function isClash({ earlier, later }: Overlap): boolean {
  return earlier.priority === later.priority || later.device === DEFAULT_DEVICE;
}

/** Constraints on attrs that the op lacks or has with another kind. Any node may carry attrs that start with `_`. */
export function unknownConstraints({ constraints }: Pick<TensorFlowKernel, "constraints">, opDef: OpDef): Constraint[] {
  return constraints.filter(({ attr, kind }) => {
    const declared = attrOf(opDef, attr);
    return declared ? kindOf(declared) !== kind : !attr.startsWith("_");
  });
}

/** Constraints, with repeats intersected, that no call of the op can meet. */
export function deadConstraints(kernel: TensorFlowKernel, opDef: OpDef): Constraint[] {
  const dead = intersected(kernel.constraints).filter((each) => feasibleValues(each, opDef).length === 0);
  return dead.filter((each) => unknownConstraints({ constraints: [each] }, opDef).length === 0);
}

export function unknownHostMemory({ hostMemory }: TensorFlowKernel, opDef: OpDef): ArgumentName[] {
  return hostMemory.filter(({ name }) => !argsOf(opDef).some((arg) => arg.name === name));
}

interface Checkable {
  readonly kernel: TensorFlowKernel;
  readonly opDef: OpDef;
}

let lastChecked: { readonly op: TensorFlowOp; readonly kernels: readonly Checkable[] } | undefined;

/** The files' kernels, each with the definition that it is held against. One rule after another asks for the same op. */
export function checkable(op: TensorFlowOp): readonly Checkable[] {
  if (lastChecked?.op === op) return lastChecked.kernels;
  const kernels: Checkable[] = [];
  for (const kernel of op.kernels) {
    const opDef = isBuiltIn(kernel) ? undefined : definitionFor(op, kernel)?.opDef;
    if (opDef) kernels.push({ kernel, opDef });
  }
  lastChecked = { op, kernels };
  return kernels;
}

export function defectsOf(op: TensorFlowOp): Map<TensorFlowKernel, Set<Defect>> {
  const defects = new Map<TensorFlowKernel, Set<Defect>>();
  const add = (kernel: TensorFlowKernel, defect: Defect) =>
    ensure(defects, kernel, () => new Set<Defect>()).add(defect);
  for (const { earlier, later } of liveOverlaps(op).filter(isClash)) {
    add(earlier, "clash");
    add(later, "clash");
  }
  for (const { kernel, opDef } of checkable(op)) {
    if (unknownConstraints(kernel, opDef).length > 0) add(kernel, "unknown-attr");
    if (deadConstraints(kernel, opDef).length > 0) add(kernel, "dead");
    if (unknownHostMemory(kernel, opDef).length > 0) add(kernel, "unknown-host-memory");
  }
  return defects;
}
