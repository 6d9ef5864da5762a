import { groupBy, unique } from "../../../core/collections";
import { unread } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { tensorflowCatalog } from "../../tensorflow/model/catalog";
import { common } from "../../tensorflow/model/constraints";
import { inEnumOrder, type DType } from "../../tensorflow/model/dtypes";
import { unreadKey, type Constraint, type TensorFlowKernel } from "../../tensorflow/model/facts";
import { definitionFor, gatherOp, withoutTests, type TensorFlowOp } from "../../tensorflow/model/op";
import { allowedValuesOf, typeAttrsOf, type OpDef, type AttrScalar } from "../../tensorflow/model/op-def";
import { NEWEST_TRAITS } from "../../tensorflow/model/traits";
import { backends, lowerings, type Lowering } from "./facts";

export interface XlaOp {
  readonly op: TensorFlowOp;
  readonly lowerings: readonly Lowering[];
  /** Each backend's types, where those are known. */
  readonly backends: ReadonlyMap<string, readonly DType[] | undefined>;
  /** The backends that a lowering names, which therefore get nothing from a generic one. */
  readonly claimed: ReadonlySet<string>;
  /** The kernels that the catalog's build made. Its lowerings themselves cannot be recorded. */
  readonly builtIn: readonly TensorFlowKernel[];
}

const STANDARD_BACKENDS = ["XLA_CPU_JIT", "XLA_GPU_JIT"];

/** The settings that add a type to every type attr, even where the op forbids it. */
export const ALLOWANCES: ReadonlyMap<string, DType> = new Map([
  ["AllowResourceTypes()", "DT_RESOURCE"],
  ["AllowVariantTypes()", "DT_VARIANT"],
  ["AllowStringType()", "DT_STRING"],
]);

export function gatherXlaOp(name: string, registry: Registry): XlaOp {
  const own = registry.get(lowerings, name);
  return {
    op: gatherOp(name, registry),
    lowerings: own,
    backends: backendsOf(registry),
    claimed: new Set(withoutTests(own).flatMap(({ devices }) => devices)),
    builtIn: registry.catalog(tensorflowCatalog)?.entry(name)?.xlaKernels ?? [],
  };
}

/** Whether XLA can lower the op for some backend and type. Undefined where that is not known. */
export function hasLowering(name: string, registry: Registry): boolean | undefined {
  const { op, builtIn } = gatherXlaOp(name, registry);
  if (builtIn.length + registry.getAnywhere(lowerings, name).length > 0) return true;
  const isUnread = [name, undefined].some(
    (each) => registry.getAnywhere(unread, unreadKey("lowering", each)).length > 0,
  );
  // TensorFlow's own source lowers many ops through MLIR, and a build may have been recorded without XLA.
  const isRecorded =
    op.catalog?.devices.some((device) => device.endsWith("_JIT")) ?? !registry.isOwnSource(tensorflowCatalog);
  return op.definition && isRecorded && !isUnread ? false : undefined;
}

export function backendsOf(registry: Registry): XlaOp["backends"] {
  const { xlaTypes } = registry.catalog(tensorflowCatalog)?.traits ?? NEWEST_TRAITS;
  const known = new Map<string, readonly DType[] | undefined>(STANDARD_BACKENDS.map((device) => [device, xlaTypes]));
  for (const device of registry.keys(backends)) {
    const backend = registry.get(backends, device).find(({ scope }) => scope.role !== "test");
    if (backend) known.set(device, backend.types);
  }
  return known;
}

/** The backends that a lowering applies to, whether or not anything is known of them. */
export function targetsOf(lowering: Lowering, { backends, claimed }: XlaOp): readonly string[] {
  return lowering.devices.length > 0 ? lowering.devices : [...backends.keys()].filter((device) => !claimed.has(device));
}

/** One constraint for each attr that the lowering names. */
export function united({ constraints }: Pick<Lowering, "constraints">): Map<string, AttrScalar[]> {
  const byAttr = groupBy(constraints, ({ attr }) => attr);
  return new Map([...byAttr].map(([attr, same]) => [attr, unique(same.flatMap(({ values }) => values))]));
}

/** Every type attr of the op gets a constraint. If one is empty, XLA silently makes no kernel. */
export function constraintsOn(
  types: readonly DType[],
  lowering: Pick<Lowering, "constraints" | "settings">,
  opDef: OpDef,
): Constraint[] {
  const own = united(lowering);
  const extra = lowering.settings.flatMap(({ call }) => ALLOWANCES.get(call) ?? []);
  return typeAttrsOf(opDef).map((attr) => ({
    attr: attr.name,
    kind: "type",
    values: inEnumOrder([...common(common(types, allowedValuesOf(attr)), own.get(attr.name)), ...extra]),
  }));
}

export function makesKernel(constraints: readonly Constraint[]): boolean {
  return constraints.every(({ values }) => values.length > 0);
}

/** What a lowering comes to on a backend. */
type LoweringOutcome = TensorFlowKernel | "none" | "unknown";

export function outcomeOn(device: string, lowering: Lowering, { op, backends }: XlaOp): LoweringOutcome {
  const [types, opDef] = [backends.get(device), definitionFor(op, lowering)?.opDef];
  if (!types || !opDef) return "unknown";
  const constraints = constraintsOn(types, lowering, opDef);
  return makesKernel(constraints) ? { ...lowering, device, constraints, hostMemory: [], priority: 0 } : "none";
}

/** One for each backend that the lowering applies to. */
export function outcomesOf(lowering: Lowering, xlaOp: XlaOp): LoweringOutcome[] {
  return targetsOf(lowering, xlaOp).map((device) => outcomeOn(device, lowering, xlaOp));
}

/** The kernels that XLA makes of these lowerings, after those of the catalog that they do not replace. */
export function kernelsOf(xlaOp: XlaOp, from = withoutTests(xlaOp.lowerings)): TensorFlowKernel[] {
  const outcomes = from.flatMap((lowering) => outcomesOf(lowering, xlaOp));
  const kept = xlaOp.builtIn.filter(({ device }) => !xlaOp.claimed.has(device));
  return [...kept, ...outcomes.filter((outcome) => typeof outcome !== "string")];
}
