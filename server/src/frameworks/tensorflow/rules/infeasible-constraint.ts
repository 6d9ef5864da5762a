import { groupBy, unique } from "../../../core/collections";
import type { Edit, Fix } from "../../../core/edit";
import type { Severity } from "../../../core/finding";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { editableSpan } from "../../../core/text/source-string";
import { spanKey } from "../../../core/span";
import { showValues, valuesAllowedFor } from "../model/constraints";
import { cppTypeOf } from "../model/cpp-names";
import { checkable, deadConstraints, defectsOf } from "../dispatch/defects";
import { DEFAULT_DEVICE } from "../model/device";
import { specName } from "../model/dtypes";
import { kernels, type Constraint, type TensorFlowDefinition, type TensorFlowKernel } from "../model/facts";
import { canClaimLack, definitionFor, withoutTests, type TensorFlowOp } from "../model/op";
import { allowedValuesOf, attrOf, type OpDef, type AttrScalar } from "../model/op-def";
import { attrSpec } from "../model/signature";
import { parseAttr } from "../spec/attr";
import { isFeasible } from "../model/support";
import { callRemoval, changing, editing, isAt, removingUse, replacement, type FixTarget } from "./kernel-fixes";
import { byUse, originsOf, someOf, typesOf, type NonEmpty } from "./wording";

interface DeadKernel {
  readonly kernel: TensorFlowKernel;
  readonly opDef: OpDef;
  readonly constraints: readonly Constraint[];
}

const MAX_SUGGESTED_TYPES = 3;

/** An error if it leaves a device with no kernel, a warning if the author named the type, a hint for a wide family. */
export const infeasibleConstraint = rule({
  code: "tf/infeasible-constraint",
  severity: "error",
  summary: "A kernel is constrained to types that its op does not allow.",
  *check(op: TensorFlowOp, registry: Registry) {
    const dead: DeadKernel[] = [];
    for (const { kernel, opDef } of checkable(op)) {
      const constraints = deadConstraints(kernel, opDef);
      if (constraints.length > 0) dead.push({ kernel, opDef, constraints });
    }
    if (dead.length === 0) return;
    const deadKernels = new Set(dead.map(({ kernel }) => kernel));
    const live = op.kernels.filter((kernel) => !deadKernels.has(kernel));
    // A kernel in a branch that is off only by assumption may well serve its device.
    const off = registry.getAnywhere(kernels, op.name).filter((kernel) => isOffAndFeasible(kernel, op));
    const liveDevices = new Set([...live, ...off].map(({ device }) => device));
    const liveUses = new Set(live.map(({ span }) => spanKey(span)));
    const isStranded = ({ kernel: { device } }: DeadKernel) =>
      !liveDevices.has(device) && !liveDevices.has(DEFAULT_DEVICE) && canClaimLack(op, device, registry);

    for (const group of byUse(dead, ({ kernel }) => kernel)) {
      const stranded = group.find(isStranded);
      const { kernel } = stranded ?? group[0];
      const severity: Severity = stranded ? "error" : liveUses.has(spanKey(kernel.span)) ? "hint" : "warning";
      const effect = stranded
        ? `No call can run on ${kernel.device}.`
        : severity === "hint"
          ? "Those kernels never run."
          : "The kernel never runs.";
      yield {
        severity,
        op: op.name,
        at: kernel,
        message: `${cause(group, severity !== "hint")} ${effect}`,
        fixes: severity === "hint" ? undefined : () => fixes(op, group, registry),
      };
    }
  },
});

function isOffAndFeasible(kernel: TensorFlowKernel, { definition }: TensorFlowOp): boolean {
  return kernel.scope.off !== undefined && isFeasible(kernel, definition?.opDef);
}

function cause(group: NonEmpty<DeadKernel>, showsSpec: boolean): string {
  const [{ kernel, opDef, constraints }] = group;
  const empty = constraints.find(({ values }) => values.length === 0);
  if (empty) {
    const wanted = kernel.constraints
      .filter(({ attr }) => attr === empty.attr)
      .map((each) => someOf(showValues(each), "or") || "nothing");
    return `All of a kernel's constraints must hold, and ${empty.attr} cannot be ${wanted.join(" and also ")}.`;
  }
  const specs = constraints
    .flatMap(({ attr }) => attrOf(opDef, attr) ?? [])
    .map((attr) => `"${attrSpec({ ...attr, defaultValue: undefined })}"`);
  return `${opDef.name} does not allow ${typesOf(group)}.${showsSpec ? ` It declares ${someOf(specs)}.` : ""}${originsOf(group)}`;
}

function fixes(op: TensorFlowOp, group: NonEmpty<DeadKernel>, registry: Registry): Fix[] {
  const [{ kernel, opDef, constraints }] = group;
  const target: FixTarget = { kernels: group.map((each) => each.kernel), defect: "dead", registry };
  const written = kernel.constraints.filter(({ attr }) => constraints.some((each) => each.attr === attr));
  return [
    ...allowingTypes(op, group),
    ...written.flatMap((constraint) =>
      written.length > constraints.length ? dropping(constraint, target) : retyping(constraint, opDef, op, target),
    ),
    ...removingUse("Remove the registration", kernel, "dead", registry),
  ];
}

function dropping(constraint: Constraint, target: FixTarget): Fix[] {
  const drop = changing("constraints", (each) => isAt(each.callSpan, constraint.callSpan), "drop");
  const title = `Remove the constraint to ${someOf(showValues(constraint), "or")}`;
  return editing(title, callRemoval(constraint.callSpan, target.registry), target, drop);
}

function retyping(
  { attr, kind, valueSpan, isTemplate }: Constraint,
  opDef: OpDef,
  op: TensorFlowOp,
  target: FixTarget,
): Fix[] {
  if (kind !== "type") return [];
  const peers = op.kernels.filter(({ device }) => device === target.kernels[0]?.device);
  const taken = new Set(
    peers.flatMap(({ constraints }) => constraints.flatMap((each) => (each.attr === attr ? each.values : []))),
  );
  const likeliestFirst = unique(valuesAllowedFor(attr, opDef) ?? []).sort(
    (a, b) => Number(taken.has(a)) - Number(taken.has(b)),
  );
  return likeliestFirst.slice(0, MAX_SUGGESTED_TYPES).flatMap((type) => {
    const edit = replacement(valueSpan, isTemplate ? cppTypeOf(String(type)) : String(type));
    const change = changing("constraints", (each) => isAt(each.valueSpan, valueSpan), { values: [type] });
    return editing(`Change the constraint to ${specName(String(type))}`, edit, target, change);
  });
}

function allowingTypes(op: TensorFlowOp, group: NonEmpty<DeadKernel>): Fix[] {
  const definition = definitionFor(op, group[0].kernel);
  const constraints = group.flatMap((each) => each.constraints);
  if (!definition || constraints.some(({ kind, values }) => kind !== "type" || values.length === 0)) return [];
  const added = new Map(
    [...groupBy(constraints, ({ attr }) => attr)].map(([attr, same]) => [
      attr,
      unique(same.flatMap(({ values }) => values)),
    ]),
  );
  const edits = [...added].flatMap(([attr, types]) => widening(definition, attr, types));
  if (edits.length < added.size || revivesClash({ ...op, kernels: withoutTests(op.kernels) }, definition, added))
    return [];
  const phrases = [...added].map(([attr, values]) => `${someOf(showValues({ kind: "type", values }))} to ${attr}`);
  return [{ title: `Add ${someOf(phrases)} in the op's definition`, edits }];
}

function widening({ opDef, attrSpecs }: TensorFlowDefinition, attr: string, types: readonly AttrScalar[]): Edit[] {
  const spec = attrSpecs?.[opDef.attr?.findIndex(({ name }) => name === attr) ?? -1];
  const names = types.map((type) => specName(String(type))).join(", ");
  // TensorFlow cannot parse a name with an underscore inside braces.
  if (!spec || names.includes("_")) return [];
  const { start, end } = parseAttr(spec.value).base;
  const base = spec.value.slice(start, end);
  const afterLast = start + base.replace(/[\s,]*\}$/, "").length;
  const span = base.endsWith("}") ? editableSpan(spec, afterLast, afterLast) : editableSpan(spec, start, end);
  return span ? [{ span, text: base.endsWith("}") ? `, ${names}` : `{${base}, ${names}}` }] : [];
}

/** Two kernels for a type that the op refuses do no harm until it is allowed. */
function revivesClash(
  op: TensorFlowOp,
  definition: TensorFlowDefinition,
  added: ReadonlyMap<string, readonly AttrScalar[]>,
): boolean {
  const attr = definition.opDef.attr?.map((each) => {
    const types = added.get(each.name);
    return types ? { ...each, allowedValues: { list: { type: [...(allowedValuesOf(each) ?? []), ...types] } } } : each;
  });
  const widened = { ...op, definitions: [{ ...definition, opDef: { ...definition.opDef, attr } }] };
  const clashes = (subject: TensorFlowOp) =>
    [...defectsOf(subject).values()].filter((defects) => defects.has("clash")).length;
  return clashes(widened) > clashes(op);
}
