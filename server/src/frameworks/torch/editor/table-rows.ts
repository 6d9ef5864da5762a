import { ensure, groupBy, unique } from "../../../core/collections";
import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { muted, type Detail, type Line, type Phrase } from "../../../core/report";
import { torchCatalog, type TorchCatalog } from "../model/catalog";
import { conditionOf, lacksMetaKernel, type Dispatch, type KernelOrFallback } from "../dispatch/dispatch";
import { kernels as kernelTopic, type Fallback, type TorchKernel } from "../model/facts";
import { BACKENDS, BATCHED_DECOMPOSITION, NESTED, autogradKeyOf, isBackendKey, type KeySpace } from "../model/keys";
import { keySpaceIn, type TorchOp } from "../model/op";
import { eitherFallback, linked, onlyIn, struck } from "./phrases";
import { servingLayer } from "../dispatch/serving-layer";
import { computeTable, type DispatchEntry } from "../dispatch/table";

const COMMON_BACKENDS = ["CPU", "CUDA", "MPS", "XPU", "XLA", "Meta"];
const COMMON_AUTOGRAD_KEYS = ["AutogradCPU", "AutogradCUDA"];

/** A row through which to show an alias key that fills none of the common ones. */
const SAMPLE_ROWS = new Map([
  [NESTED, "NestedTensorCPU"],
  [BATCHED_DECOMPOSITION, "FuncTorchBatched"],
]);

const MAX_HOVER_ROWS = 12;
const MAX_KEYS_WIDTH = 48;
const MAX_RIVALS_SHOWN = 3;

/** Keys whose entries read the same. */
interface KeyGroupRow {
  readonly keys: string[];
  readonly kernel: Line;
  readonly why: Line;
  /** It is a common row, or shows something from the files, so a hover drops it last. */
  matters: boolean;
}

/** The cells key, kernel and why. `omitted` counts the keys that a hover has no room for. */
export function tableRows(op: TorchOp, dispatches: readonly Dispatch[], detail: Detail, registry: Registry) {
  const rows = mergedRows(op, dispatches, detail, registry);
  if (detail === "full") {
    const cells = rows.map((row): Line[] => [row.keys.join(", "), row.kernel, row.why]);
    return { cells, omitted: 0 };
  }
  const kept = new Set(rows.toSorted((a, b) => Number(b.matters) - Number(a.matters)).slice(0, MAX_HOVER_ROWS));
  return {
    cells: rows.filter((row) => kept.has(row)).map((row): Line[] => [shortList(row.keys), row.kernel, row.why]),
    omitted: unique(rows.flatMap((row) => (kept.has(row) ? [] : row.keys))).length,
  };
}

function mergedRows(op: TorchOp, dispatches: readonly Dispatch[], detail: Detail, registry: Registry): KeyGroupRow[] {
  const space = keySpaceIn(registry);
  const catalog = registry.catalog(torchCatalog);
  const views = dispatches.map((dispatch) => ({
    dispatch,
    table: computeTable<KernelOrFallback>(dispatch.active, dispatch.fallbacks, space),
    atKey: groupBy(dispatch.kernels, (kernel) => kernel.key),
  }));

  const wanted = keysThatMatter(op, dispatches);
  for (const { table } of views) {
    for (const [key, { label }] of table) {
      if (detail === "full" || label === "ambiguous autogradother") wanted.add(key);
    }
  }

  const rows = new Map<string, KeyGroupRow>();
  for (const key of inReadingOrder(wanted, space)) {
    const readings = views.flatMap(({ dispatch, table, atKey }) => {
      const entry = table.get(key);
      if (!entry && !isBackendKey(key)) return [];
      const cells =
        servedCells(op, key, entry, dispatch) ??
        (entry
          ? entryCells(op, key, entry, atKey.get(entry.source.key), dispatch)
          : (hiddenCells(op, key, registry) ?? emptyCells(op, key, catalog)));
      return [{ cells, configurations: dispatch.configurations ?? [], isWritten: entry && !isBuiltIn(entry.source) }];
    });
    for (const [text, alike] of groupBy(readings, ({ cells }) => JSON.stringify(cells))) {
      const [first] = alike;
      if (!first) continue;
      const only = alike.length < views.length ? alike.flatMap(({ configurations }) => configurations) : undefined;
      const { kernel, why } = first.cells;
      const row = ensure(rows, `${layerOf(key)} ${text} ${only?.join()}`, () => ({
        keys: [],
        kernel,
        why: only ? [why, muted(` (${onlyIn(only)})`)] : why,
        matters: false,
      }));
      row.keys.push(key);
      row.matters ||= first.isWritten === true || COMMON_BACKENDS.includes(key) || COMMON_AUTOGRAD_KEYS.includes(key);
    }
  }
  return [...rows.values()];
}

function keysThatMatter(op: TorchOp, dispatches: readonly Dispatch[]): Set<string> {
  const kernels = dispatches.flatMap((dispatch) => dispatch.active);
  const ported = kernels.filter((kernel) => !isBuiltIn(kernel) && BACKENDS.includes(kernel.key));
  const fallbacks = dispatches.flatMap((dispatch) => dispatch.fallbacks).filter((fallback) => !isBuiltIn(fallback));
  return new Set([
    ...COMMON_BACKENDS,
    ...COMMON_AUTOGRAD_KEYS,
    ...kernels.map(({ key }) => SAMPLE_ROWS.get(key) ?? key),
    ...ported.filter(({ key }) => key !== "Meta").map(({ key }) => autogradKeyOf(key)),
    ...(op.namespace === "aten" ? fallbacks.map(({ key }) => key).filter((key) => BACKENDS.includes(key)) : []),
  ]);
}

function layerOf(key: string): number {
  if (BACKENDS.includes(key)) return 0;
  if (key.startsWith("Autograd")) return 1;
  return isBackendKey(key) || key === "Undefined" ? 2 : 3;
}

/** Devices, autograd, other kinds of tensor, then the rest; within each, the common ones first. */
function inReadingOrder(keys: ReadonlySet<string>, space: KeySpace): string[] {
  return unique([...COMMON_BACKENDS, ...COMMON_AUTOGRAD_KEYS, ...space.rows])
    .filter((key) => keys.has(key))
    .sort((a, b) => layerOf(a) - layerOf(b));
}

function entryCells(
  op: TorchOp,
  key: string,
  entry: DispatchEntry<KernelOrFallback>,
  atKey: readonly TorchKernel[] = [],
  dispatch: Dispatch,
) {
  const { label, source } = entry;
  if (label === "ambiguous autogradother") {
    return { kernel: "ambiguous", why: `${label}: a backend kernel stands beside the composite one` };
  }
  if (label === "backend fallback" && !isBuiltIn(source) && !lacksMetaKernel(op, entry))
    return fallbackCells(dispatch.possibleFallbacks.filter((fallback) => fallback.key === key));
  const rivals = label === "backend fallback" ? [] : atKey.filter((kernel) => kernel !== source).toReversed();
  const shown = rivals.slice(0, MAX_RIVALS_SHOWN).flatMap((kernel): (string | Phrase)[] => {
    return dispatch.overridden.has(kernel) ? [" ", struck(kernel)] : [" or ", linked(kernel)];
  });
  const more = rivals.length > MAX_RIVALS_SHOWN ? [muted(` +${rivals.length - MAX_RIVALS_SHOWN}`)] : [];
  const remarks = [
    rivals.some((kernel) => dispatch.overridden.has(kernel)) ? "registered last" : undefined,
    conditionOf(source),
    lacksMetaKernel(op, entry) ? "raises: no fake" : undefined,
    label === "backend fallback" && layerOf(key) === 1 && isBuiltIn(source) ? "no gradient" : undefined,
  ];
  return {
    kernel: [linked(source, op), ...shown, ...more],
    why: [reasonFor(entry), ...remarks.filter((remark) => remark !== undefined)].join(", "),
  };
}

function fallbackCells(fallbacks: readonly Fallback[]): { kernel: Line; why: string } {
  const remarks = fallbacks.length > 1 ? ["chosen at run time"] : fallbacks.flatMap((each) => conditionOf(each) ?? []);
  return { kernel: eitherFallback(fallbacks), why: ["backend fallback", ...remarks].join(", ") };
}

/** For a backend that has no kernel, and that calls do not reach. */
function servedCells(op: TorchOp, key: string, entry: DispatchEntry<KernelOrFallback> | undefined, dispatch: Dispatch) {
  const isEmpty = isBackendKey(key) && (!entry || lacksMetaKernel(op, entry));
  const layer = isEmpty ? servingLayer(op, key, dispatch) : undefined;
  if (!layer) return undefined;
  const exception = layer.key === "BackendSelect" ? "" : ", outside inference mode";
  return { kernel: [muted("none")], why: `the ${layer.key} kernel serves the call${exception}` };
}

/** PyTorch's label, and where an entry that is not the row's own comes from. */
export function reasonFor({ label, source }: DispatchEntry<KernelOrFallback>): string {
  if (label === "backend fallback") return label;
  if (label === "kernel") return "fake" in source && source.fake ? "own kernel, a fake" : "own kernel";
  return `${label}, from ${source.key}`;
}

/** For a key whose only kernel stands in a branch that is off. */
function hiddenCells(op: TorchOp, key: string, registry: Registry): { kernel: Line; why: string } | undefined {
  const hidden = registry
    .getAnywhere(kernelTopic, op.name)
    .find((kernel) => kernel.key === key && kernel.scope.off !== undefined);
  return hidden && { kernel: [linked(hidden)], why: `only when ${hidden.scope.off} is set` };
}

function emptyCells(op: TorchOp, key: string, catalog: TorchCatalog | undefined): { kernel: Line; why: string } {
  if (catalog?.definition(op.name) && !catalog.knows(op.name, key))
    return { kernel: [muted("unknown")], why: `outside the catalog's ${catalog.build} build` };
  return { kernel: [muted("none")], why: "a call raises NotImplementedError" };
}

function shortList(keys: readonly string[]): Line {
  const count = keys.findIndex((_, index) => index > 0 && keys.slice(0, index + 1).join(", ").length > MAX_KEYS_WIDTH);
  return count < 0 ? keys.join(", ") : [keys.slice(0, count).join(", "), muted(` +${keys.length - count}`)];
}
