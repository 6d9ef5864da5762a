import { unique } from "../../../core/collections";
import { compareText } from "../../../core/span";
import { feasibleValues, intersected } from "./constraints";
import { DEFAULT_DEVICE } from "./device";
import { DTYPES, inReadingOrder } from "./dtypes";
import type { Constraint, TensorFlowKernel } from "./facts";
import { allowedValuesOf, typeAttrsOf, type OpDef, type AttrScalar } from "./op-def";

/** The part of a kernel that says which nodes it takes, which XLA's kernels have too. */
type Constrained = Pick<TensorFlowKernel, "constraints">;

const LEADING_DEVICES = ["CPU", "GPU"];

/** CPU and GPU always, then the other devices that have kernels or are given as `more`, `DEFAULT` last. */
export function devicesOf(kernels: readonly TensorFlowKernel[], more: readonly string[] = []): string[] {
  const devices = unique([...kernels.map(({ device }) => device), ...more]);
  const others = devices.filter((device) => device !== DEFAULT_DEVICE).sort(compareText);
  return unique([...LEADING_DEVICES, ...others, ...devices]);
}

/** Whether some call that the op allows meets all of a kernel's constraints. */
export function isFeasible(kernel: Constrained, opDef: OpDef | undefined): boolean {
  return intersected(kernel.constraints).every((constraint) => feasibleValues(constraint, opDef).length > 0);
}

/** The values of a type attr that the op allows and one of these kernels takes. */
export function coveredTypes(kernels: readonly Constrained[], attr: string, opDef: OpDef | undefined): AttrScalar[] {
  const taken = new Set<AttrScalar>();
  for (const kernel of kernels) {
    const constraint = intersected(kernel.constraints).find((each) => each.attr === attr);
    for (const type of feasibleValues(constraint ?? { attr, kind: "type", values: DTYPES }, opDef)) taken.add(type);
  }
  return inReadingOrder([...taken]);
}

/** For each type attr, the types that the op allows and none of these kernels takes. Attrs with none are left out. */
export function uncoveredTypes(kernels: readonly Constrained[], opDef: OpDef): Constraint[] {
  return typeAttrsOf(opDef).flatMap((attr): Constraint[] => {
    const covered = coveredTypes(kernels, attr.name, opDef);
    const values = unique(allowedValuesOf(attr) ?? DTYPES).filter((type) => !covered.includes(type));
    return values.length > 0 ? [{ attr: attr.name, kind: "type", values }] : [];
  });
}

/** The type attr by which these kernels differ most, which is what people mean by "the op's types". */
export function mainTypeAttr(kernels: readonly Constrained[], opDef: OpDef | undefined): string | undefined {
  const seen = new Map<string, Set<AttrScalar>>();
  for (const { name } of opDef ? typeAttrsOf(opDef) : []) seen.set(name, new Set());
  for (const { attr, kind, values } of kernels.flatMap(({ constraints }) => constraints)) {
    if (kind !== "type" || (opDef && !seen.has(attr))) continue;
    const types = seen.get(attr) ?? new Set();
    for (const value of values) types.add(value);
    seen.set(attr, types);
  }
  return [...seen].sort(([, a], [, b]) => b.size - a.size)[0]?.[0];
}
