import {
  BATCHED_DECOMPOSITION,
  EXPLICIT,
  IMPLICIT,
  KEY_SPACE,
  NESTED,
  NESTED_KEYS,
  NON_FUNCTIONAL,
  OTHER_BACKEND_KEYS,
  autogradKeyOf,
  backendOf,
  isBackendKey,
  type KeySpace,
} from "../model/keys";

/** What PyTorch's own dump of a table puts in square brackets. */
export type EntryLabel =
  | "kernel"
  | "default backend kernel"
  | "nested kernel"
  | "ambiguous autogradother"
  | "math kernel"
  | "autograd kernel"
  | "batched kernel"
  | "backend fallback";

interface Keyed {
  readonly key: string;
}

export interface DispatchEntry<K> {
  readonly label: EntryLabel;
  /** The kernel or fallback that fills the row. For an ambiguous row, the composite kernel that cannot. */
  readonly source: K;
}

/** The rows that have an entry, lowest priority first. */
export type DispatchTable<K> = ReadonlyMap<string, DispatchEntry<K>>;

/** The table that PyTorch computes. Of several kernels or fallbacks for one key, the last counts. */
export function computeTable<K extends Keyed>(
  kernels: readonly K[],
  fallbacks: readonly K[],
  space: KeySpace = KEY_SPACE,
): DispatchTable<K> {
  const [kernelAt, fallbackAt] = [byKey(kernels), byKey(fallbacks)];
  const table = new Map<string, DispatchEntry<K>>();
  for (const row of space.rows) {
    const entry = computeEntry(row, kernelAt, fallbackAt, space);
    if (entry) table.set(row, entry);
  }
  return table;
}

/**
 * The entries that calls really meet once `later` are registered, in order, on top of `first`. A registration refreshes
 * only some rows (`updateDispatchTable_` in OperatorEntry.cpp), so others can keep a kernel that no longer wins.
 */
export function replayTable<K extends Keyed>(
  first: readonly K[],
  later: readonly K[],
  fallbacks: readonly K[],
  space: KeySpace = KEY_SPACE,
): DispatchTable<K> {
  const table = new Map(computeTable(first, fallbacks, space));
  const [kernelAt, fallbackAt] = [byKey(first), byKey(fallbacks)];
  for (const kernel of later) {
    kernelAt.set(kernel.key, kernel);
    for (const row of refreshedRows(kernel.key, space)) {
      const entry = computeEntry(row, kernelAt, fallbackAt, space);
      if (entry) table.set(row, entry);
      else table.delete(row);
    }
  }
  return table;
}

/** The keys whose kernel keeps a CompositeImplicitAutograd kernel out of an autograd row. */
function backendKeysBelow(row: string, space: KeySpace): readonly string[] {
  if (row === "AutogradOther") {
    // In 2.7, MAIA is not yet a backend with an autograd key of its own.
    return autogradKeyOf("MAIA", space) === row ? [...BELOW_AUTOGRAD_OTHER, "MAIA"] : BELOW_AUTOGRAD_OTHER;
  }
  if (row === "AutogradNestedTensor") return BELOW_AUTOGRAD_NESTED;
  const backend = row.startsWith("Autograd") ? backendOf(row) : undefined;
  return backend === undefined || UNLINKED_BACKENDS.has(backend) ? [] : [backend, "Dense"];
}

// A kernel at a bare functionality key fills no row, but PyTorch's test is a bit mask, which it passes.
const OTHER_FUNCTIONALITIES = ["Quantized", "Sparse", "SparseCsr"];
const BELOW_AUTOGRAD_OTHER = [...OTHER_BACKEND_KEYS, ...OTHER_FUNCTIONALITIES];
const BELOW_AUTOGRAD_NESTED = [...NESTED_KEYS, "NestedTensor"];

/** `getBackendKeySetFromAutograd` has no case for these. */
const UNLINKED_BACKENDS = new Set(["HIP", "VE", "MTIA"]);

function computeEntry<K>(
  row: string,
  kernelAt: ReadonlyMap<string, K>,
  fallbackAt: ReadonlyMap<string, K>,
  space: KeySpace,
): DispatchEntry<K> | undefined {
  const entry = (label: EntryLabel, source: K | undefined) => source && { label, source };
  const through = (alias: string) => (space.aliases.get(alias)?.has(row) ? kernelAt.get(alias) : undefined);
  const implicit = through(IMPLICIT);
  const hasBackendKernel = implicit !== undefined && backendKeysBelow(row, space).some((key) => kernelAt.has(key));
  return (
    entry("kernel", kernelAt.get(row)) ??
    entry("default backend kernel", through(NON_FUNCTIONAL) ?? through(EXPLICIT)) ??
    entry("nested kernel", through(NESTED)) ??
    entry("ambiguous autogradother", row === "AutogradOther" && hasBackendKernel ? implicit : undefined) ??
    entry("math kernel", hasBackendKernel || kernelAt.has(EXPLICIT) ? undefined : implicit) ??
    entry("autograd kernel", through("Autograd")) ??
    entry("batched kernel", through(BATCHED_DECOMPOSITION)) ??
    entry("backend fallback", fallbackAt.get(row))
  );
}

function refreshedRows(key: string, space: KeySpace): Iterable<string> {
  const covered = space.aliases.get(key);
  if (covered) return covered;
  if (key === "Dense" || OTHER_FUNCTIONALITIES.includes(key)) return ["AutogradOther"];
  return isBackendKey(key) && !NESTED_KEYS.includes(key) ? [key, autogradKeyOf(key, space)] : [key];
}

function byKey<K extends Keyed>(registrations: readonly K[]): Map<string, K> {
  return new Map(registrations.map((registration) => [registration.key, registration]));
}
