import * as z from "zod/mini";
import type { Catalog, CatalogSection, Release } from "../../../core/catalog";
import { ensure, groupBy } from "../../../core/collections";
import { BUILT_IN } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import type { TorchDefinition, Fallback, TorchKernel } from "./facts";
import { backendOf, type KeySpace } from "./keys";
import { withoutOverload } from "./op-name";
import { ANY_RELEASE, traitsOf, traitsShape, type TorchTraits } from "./traits";

/** What an installed PyTorch has registered before any of the user's code runs. */
export interface TorchCatalog extends Catalog {
  /** `CPU`, or a toolkit with its version such as `CUDA 12.8`. */
  readonly build: string;
  readonly traits: TorchTraits;
  readonly fallbacks: readonly Fallback[];
  /** Whether it has a defining library for the namespace, so that a second one is refused. */
  claims(namespace: string): boolean;
  /** The qualified names of the ops that it defines, overloads included, sorted. */
  ops(): readonly string[];
  opsIn(namespace: string): readonly string[];
  /** The ops under `namespace::name`. */
  overloadsOf(packet: string): readonly string[];
  definition(op: string): TorchDefinition | undefined;
  /** The active one for each key. */
  kernels(op: string): readonly BuiltInKernel[];
  /** Whether it would list the op's kernel for this key, if there were one. Not so for a device outside its build. */
  knows(op: string, key: string): boolean;
  /** The overloads of `namespace::name` that only TorchScript has. Undefined for a snapshot that does not list them. */
  scriptOverloads(packet: string): readonly ScriptOverload[] | undefined;
  /** Whether a table of `register_decomposition`, named by its `type`, has the op. False where none was recorded. */
  decomposes(op: string, table: string): boolean;
}

/** `torch.ops` reaches it, but the dispatcher does not have it: `aten::add.int`. */
export interface ScriptOverload {
  readonly op: string;
  readonly schema: string;
}

export interface BuiltInKernel extends TorchKernel {
  /** Registered from Python, so `allow_override=False` sees it. */
  readonly python?: boolean;
  /** Outside the recorded build, and known from `native_functions.yaml` alone. */
  readonly declared?: boolean;
}

/** The name of a kernel or fallback that PyTorch does not name. */
export const UNNAMED = "built-in";

export const torchCatalog: CatalogSection<TorchCatalog> = {
  name: "torch",
  ownSourceMarker: "aten/src/ATen/native/native_functions.yaml",
  shape: recordShape,
  open: openRecord,
};

/** The traits of the user's release, or where that is not known, of any. */
export function traitsIn(registry: Registry): TorchTraits {
  return registry.catalog(torchCatalog)?.traits ?? ANY_RELEASE;
}

function recordShape() {
  const names = z.array(z.string());
  const someNames = z.optional(names);
  const kernels = z.record(z.string(), z.string());
  return z.object({
    version: z.string(),
    build: z.string(),
    backends: names,
    declaredBackends: names,
    keys: names,
    aliases: z.record(z.string(), names),
    pythonKeys: names,
    libraries: names,
    fallbacks: z.object({ kernels, fallthrough: someNames }),
    ops: z.record(
      z.string(),
      z.object({
        schema: z.optional(z.string()),
        kernels,
        fallthrough: someNames,
        python: someNames,
        declared: someNames,
        fake: z.optional(z.boolean()),
      }),
    ),
    scriptOps: z.optional(z.record(z.string(), names)),
    decompositions: z.optional(z.record(z.string(), names)),
    traits: z.optional(traitsShape()),
  });
}

type TorchRecord = z.infer<ReturnType<typeof recordShape>>;

function openRecord(record: TorchRecord, release: Release): TorchCatalog {
  const entryOf = (op: string) => (Object.hasOwn(record.ops, op) ? record.ops[op] : undefined);
  // Facts are compared by identity, so each is made once.
  const definitions = new Map<string, TorchDefinition | undefined>();
  const kernels = new Map<string, readonly BuiltInKernel[]>();
  let names: string[] | undefined;
  const isDefined = (op: string) => entryOf(op)?.schema !== undefined;
  const ops = () => (names ??= Object.keys(record.ops).filter(isDefined).sort());
  let namespaces: Map<string, string[]> | undefined;
  const byNamespace = () => (namespaces ??= groupBy(ops(), (op) => op.slice(0, op.indexOf("::"))));
  const { scriptOps, decompositions = {} } = record;
  let packets: Map<string, string[]> | undefined;
  let scriptPackets: Map<string, string[]> | undefined;

  return {
    release,
    build: record.build,
    traits: traitsFor(record, release),
    fallbacks: registrationsOf(record.fallbacks),
    claims: (namespace) => record.libraries.includes(namespace),
    ops,
    opsIn: (namespace) => byNamespace().get(namespace) ?? [],
    overloadsOf: (packet) => (packets ??= groupBy(ops(), withoutOverload)).get(packet) ?? [],
    definition: (op) =>
      ensure(definitions, op, () => {
        const schema = entryOf(op)?.schema;
        return schema === undefined ? undefined : { ...BUILT_IN, origin: "catalog", op, schema: op + schema };
      }),
    kernels: (op) => ensure(kernels, op, () => kernelsOf(op, entryOf(op))),
    knows(op, key) {
      const backend = backendOf(key) ?? (["FPGA", "Vulkan", "Metal"].includes(key) ? key : undefined);
      if (backend === undefined || record.backends.includes(backend)) return true;
      return op.startsWith("aten::") && record.declaredBackends.includes(backend);
    },
    scriptOverloads(packet) {
      if (!scriptOps) return undefined;
      scriptPackets ??= groupBy(Object.keys(scriptOps), withoutOverload);
      const overloads = scriptPackets.get(packet) ?? [];
      return overloads.flatMap((op) => scriptOps[op]?.map((schema) => ({ op, schema: op + schema })) ?? []);
    },
    decomposes: (op, table) => Object.hasOwn(decompositions, table) && decompositions[table]?.includes(op) === true,
  };
}

function traitsFor(record: TorchRecord, { isPinned, userVersion }: Release): TorchTraits {
  if (userVersion === undefined) return ANY_RELEASE;
  return traitsOf(userVersion, isPinned ? { ...record.traits, pythonKeys: record.pythonKeys } : {}, keySpaceOf(record));
}

function keySpaceOf(record: TorchRecord): KeySpace {
  return {
    rows: ["Undefined", ...record.keys],
    aliases: new Map(Object.entries(record.aliases).map(([alias, rows]) => [alias, new Set(rows)])),
  };
}

function registrationsOf(entry: TorchRecord["fallbacks"]): Fallback[] {
  return Object.entries(entry.kernels).map(([key, name]) => {
    const fallthrough = entry.fallthrough?.includes(key);
    return { ...BUILT_IN, origin: "catalog", key, kernel: fallthrough ? "fallthrough" : name || UNNAMED, fallthrough };
  });
}

function kernelsOf(op: string, entry: TorchRecord["ops"][string] | undefined): BuiltInKernel[] {
  if (!entry) return [];
  return registrationsOf(entry).map((kernel) => ({
    ...kernel,
    op,
    fake: kernel.key === "Meta" && entry.fake,
    python: entry.python?.includes(kernel.key),
    declared: entry.declared?.includes(kernel.key),
  }));
}
