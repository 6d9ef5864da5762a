import { unique } from "../../../core/collections";
import type { Constraint } from "./facts";
import { allowedValuesOf, attrOf, showScalar, type OpDef, type AttrScalar } from "./op-def";

/** One constraint for each attr. A kernel's constraints must all hold, so repeats intersect. */
export function intersected(constraints: readonly Constraint[]): readonly Constraint[] {
  if (constraints.length < 2) return constraints;
  const byAttr = new Map<string, Constraint>();
  for (const constraint of constraints) {
    const earlier = byAttr.get(constraint.attr);
    byAttr.set(
      constraint.attr,
      earlier ? { ...earlier, values: common(earlier.values, constraint.values) } : constraint,
    );
  }
  return [...byAttr.values()];
}

/** An absent list allows everything. */
export function common<T extends AttrScalar>(
  values: readonly T[],
  others: readonly AttrScalar[] | undefined,
): readonly T[] {
  return others ? values.filter((value) => others.includes(value)) : values;
}

/** Undefined where any value will do, or the attr is not known. */
export function valuesAllowedFor(attr: string, opDef: OpDef | undefined): readonly AttrScalar[] | undefined {
  const declared = opDef && attrOf(opDef, attr);
  return declared && allowedValuesOf(declared);
}

/** The constraint's values that a call of the op can have. */
export function feasibleValues({ attr, values }: Constraint, opDef: OpDef | undefined): readonly AttrScalar[] {
  return common(values, valuesAllowedFor(attr, opDef));
}

export function showValues({ kind, values }: Pick<Constraint, "kind" | "values">): string[] {
  return unique(values).map((value) => showScalar(kind, value));
}

/** As `dump` has them. */
export function constraintsByAttr(constraints: readonly Constraint[]): Record<string, readonly AttrScalar[]> {
  return Object.fromEntries(intersected(constraints).map(({ attr, values }) => [attr, unique(values)]));
}
