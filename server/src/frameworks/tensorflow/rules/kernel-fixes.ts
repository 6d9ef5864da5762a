import { groupBy, unique } from "../../../core/collections";
import { deletion, type Edit, type Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { sameSpan, type Span } from "../../../core/span";
import { defectsOf, type Defect } from "../dispatch/defects";
import type { TensorFlowKernel } from "../model/facts";
import { allKernels, gatherOp } from "../model/op";
import { spellKernel } from "../model/spell";

/** The kernels that a finding is about, and what is wrong with them. */
export interface FixTarget {
  readonly kernels: readonly TensorFlowKernel[];
  readonly defect?: Defect;
  readonly registry: Registry;
}

/**
 * An edit inside a macro reaches every kernel that the macro makes, even of other ops. So `change` says what the edit
 * does to any kernel, and the fix is offered only if that cures the target and harms no other.
 */
export function editing(
  title: string,
  edit: Edit | readonly Edit[] | undefined,
  target: FixTarget,
  change: (kernel: TensorFlowKernel) => TensorFlowKernel,
): Fix[] {
  if (!edit) return [];
  const changes = new Map(allKernels(target.registry).map((kernel) => [kernel, change(kernel)]));
  for (const [kernel, changed] of changes) if (kernel === changed) changes.delete(kernel);
  return isCure(changes, target) ? [{ title, edits: [edit].flat() }] : [];
}

/** For a macro use that makes one kernel, where the macro itself must stay as it is. */
export function writingOut(
  title: string,
  target: FixTarget,
  change: (kernel: TensorFlowKernel) => TensorFlowKernel,
): Fix[] {
  const [kernel] = target.kernels;
  if (!kernel?.via || !kernel.removal) return [];
  const changed = change(kernel);
  return editing(title, { span: kernel.removal, text: spellKernel(changed) }, target, (each) =>
    each === kernel ? changed : each,
  );
}

function isCure(
  changes: ReadonlyMap<TensorFlowKernel, TensorFlowKernel>,
  { kernels: targets, defect, registry }: FixTarget,
): boolean {
  if (!targets.every((kernel) => changes.has(kernel))) return false;
  const before = new Map(
    unique([...changes.keys()].map(({ op }) => op)).flatMap((op) => [...defectsOf(gatherOp(op, registry))]),
  );
  const cured = new Set(targets);
  // Another op's kernel may have no defect afterwards and still be wrong, as when it loses a constraint.
  const isBystander = (kernel: TensorFlowKernel) =>
    kernel.op !== targets[0]?.op && !(defect && before.get(kernel)?.has(defect));
  if ([...changes.keys()].some(isBystander)) return false;
  return [...groupBy(changes, ([, changed]) => changed.op)].every(([name, pairs]) => {
    const op = gatherOp(name, registry);
    // A clash with some test's kernel is only a hint there, and must not keep the main files from being mended.
    const units = new Set(pairs.map(([{ scope }]) => scope.unit));
    const counts = ({ scope }: TensorFlowKernel) => scope.role !== "test" || units.has(scope.unit);
    const unchanged = op.kernels.filter((kernel) => !changes.has(kernel) && counts(kernel));
    const after = defectsOf({ ...op, kernels: [...unchanged, ...pairs.map(([, changed]) => changed)] });
    return pairs.every(([kernel, changed]) =>
      [...(after.get(changed) ?? [])].every(
        (each) => before.get(kernel)?.has(each) && !(each === defect && cured.has(kernel)),
      ),
    );
  });
}

/** Deletes the statement that made a kernel, if all else that it registers has the same defect. */
export function removingUse(title: string, kernel: TensorFlowKernel, defect: Defect, registry: Registry): Fix[] {
  const { statement } = kernel;
  if (!statement) return [];
  const made = madeWith(kernel, registry);
  const defects = new Map(unique(made.map(({ op }) => op)).flatMap((op) => [...defectsOf(gatherOp(op, registry))]));
  const isAllFaulty = made.length >= statement.registrations && made.every((each) => defects.get(each)?.has(defect));
  return isAllFaulty ? [{ title, edits: [deletion(statement.span, registry)] }] : [];
}

/** The kernels, of any op, that come from the same macro use. */
export function madeWith(kernel: TensorFlowKernel, registry: Registry): TensorFlowKernel[] {
  return allKernels(registry).filter(({ span }) => sameSpan(span, kernel.span));
}

export function isAt(span: Span | undefined, place: Span | undefined): boolean {
  return span !== undefined && place !== undefined && sameSpan(span, place);
}

/** Changes, or drops, the parts of a kernel for which `isHit` holds. A kernel with no such part stays the same object. */
export function changing<Field extends "constraints" | "hostMemory">(
  field: Field,
  isHit: (part: TensorFlowKernel[Field][number]) => boolean,
  update: Partial<TensorFlowKernel[Field][number]> | "drop",
): (kernel: TensorFlowKernel) => TensorFlowKernel {
  return (kernel) => {
    const parts: readonly TensorFlowKernel[Field][number][] = kernel[field];
    if (!parts.some(isHit)) return kernel;
    const changed = parts.flatMap((part) =>
      isHit(part) ? (update === "drop" ? [] : [{ ...part, ...update }]) : [part],
    );
    return { ...kernel, [field]: changed };
  };
}

export function replacement(span: Span | undefined, text: string): Edit | undefined {
  return span && { span, text };
}

/** Removes a builder call, with its line where it stands alone outside a macro's body. */
export function callRemoval(span: Span | undefined, registry: Registry): Edit | undefined {
  return span && deletion(span, registry);
}
