import * as z from "zod/mini";
import type { Catalog, CatalogSection, Release } from "../../../core/catalog";
import { ensure } from "../../../core/collections";
import { BUILT_IN } from "../../../core/fact";
import type { Constraint, TensorFlowDefinition, TensorFlowKernel } from "./facts";
import type { OpDef, AttrScalar } from "./op-def";
import { traitsOf, traitsShape, type TensorFlowTraits } from "./traits";

/** What an installed TensorFlow has registered. */
export interface TensorFlowCatalog extends Catalog {
  /** The device types whose kernels that build has in full. Of any other it has some or none. */
  readonly devices: readonly string[];
  readonly traits: TensorFlowTraits;
  opNames(): readonly string[];
  defines(op: string): boolean;
  entry(op: string): CatalogEntry | undefined;
  /** What the gradient registry has under a name. Undefined for nothing, and for a snapshot that does not list gradients. */
  gradientOf(name: string): "function" | "not differentiable" | undefined;
}

interface CatalogEntry {
  readonly definition?: TensorFlowDefinition;
  readonly kernels: readonly TensorFlowKernel[];
  /** The kernels that XLA made from its own registrations. */
  readonly xlaKernels: readonly TensorFlowKernel[];
}

interface TensorFlowRecord {
  readonly version: string;
  readonly devices: readonly string[];
  readonly traits?: Partial<TensorFlowTraits>;
  /** Where snapshots had it before they had `traits`. */
  readonly typeFamilies?: TensorFlowTraits["typeFamilies"];
  readonly gradients?: Readonly<Record<string, boolean>>;
  readonly ops: Readonly<Record<string, RecordedOp>>;
}

interface RecordedOp {
  readonly opDef?: OpDef;
  readonly kernels?: readonly RecordedKernel[];
  readonly xla?: readonly RecordedKernel[];
}

type RecordedKernel = readonly [
  device: string,
  className: string,
  constraints?: Readonly<Record<string, readonly AttrScalar[]>>,
  hostMemory?: readonly string[],
  label?: string,
  priority?: number,
];

export const tensorflowCatalog: CatalogSection<TensorFlowCatalog> = {
  name: "tensorflow",
  ownSourceMarker: "tensorflow/core/framework/op_kernel.cc",
  shape: recordShape,
  open(
    { devices, typeFamilies, traits = typeFamilies && { typeFamilies }, gradients = {}, ops }: TensorFlowRecord,
    release: Release,
  ) {
    const recorded = (op: string) => (Object.hasOwn(ops, op) ? ops[op] : undefined);
    const defines = (op: string) => recorded(op)?.opDef !== undefined;
    const entries = new Map<string, CatalogEntry>();
    let names: string[] | undefined;
    return {
      release,
      traits: traitsOf(release.userVersion, release.isPinned ? traits : {}),
      devices,
      defines,
      opNames: () => (names ??= Object.keys(ops).filter(defines)),
      gradientOf: (name) =>
        Object.hasOwn(gradients, name) ? (gradients[name] ? "function" : "not differentiable") : undefined,
      entry(op) {
        const found = recorded(op);
        return found && ensure(entries, op, () => toEntry(op, found));
      },
    };
  },
};

function toEntry(op: string, { opDef, kernels = [], xla = [] }: RecordedOp): CatalogEntry {
  return {
    definition: opDef && { ...BUILT_IN, op, opDef },
    kernels: kernels.map((kernel) => toKernel(op, kernel)),
    xlaKernels: xla.map((kernel) => toKernel(op, kernel)),
  };
}

function toKernel(op: string, recorded: RecordedKernel): TensorFlowKernel {
  const [device, className, constraints = {}, hostMemory = [], label = "", priority = 0] = recorded;
  return {
    ...BUILT_IN,
    op,
    device,
    className,
    constraints: Object.entries(constraints).map(([attr, values]) => ({ attr, kind: kindOfValue(values[0]), values })),
    hostMemory: hostMemory.map((name) => ({ name })),
    label,
    priority,
  };
}

function kindOfValue(value: AttrScalar | undefined): Constraint["kind"] {
  if (typeof value === "number") return "int";
  if (typeof value === "boolean") return "bool";
  return value === undefined || value.startsWith("DT_") ? "type" : "string";
}

function recordShape() {
  const strings = z.array(z.string());
  const text = z.optional(z.string());
  const list = z.object({ s: z.optional(strings), type: z.optional(strings) });
  const value = z.optional(z.object({ s: text, type: text, list: z.optional(list) }));
  const args = z.optional(z.array(z.object({ name: z.string(), type: text })));
  const attr = z.object({ name: z.string(), type: z.string(), defaultValue: value, allowedValues: value });
  const opDef = z.object({ name: z.string(), inputArg: args, outputArg: args, attr: z.optional(z.array(attr)) });
  const constraints = z.record(z.string(), z.array(z.union([z.string(), z.number(), z.boolean()])));
  const kernel = z.tuple([
    z.string(),
    z.string(),
    z.optional(constraints),
    z.optional(strings),
    text,
    z.optional(z.number()),
  ]);
  const kernels = z.optional(z.array(kernel));
  const op = z.object({ opDef: z.optional(opDef), kernels, xla: kernels });
  const traits = traitsShape();
  const gradients = z.optional(z.record(z.string(), z.boolean()));
  return z.object({
    version: z.string(),
    devices: strings,
    traits: z.optional(traits),
    typeFamilies: traits.shape.typeFamilies,
    gradients,
    ops: z.record(z.string(), op),
  });
}
