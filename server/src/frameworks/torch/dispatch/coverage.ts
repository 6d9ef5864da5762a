import { ensure, unique } from "../../../core/collections";
import { isBuiltIn, placeOf } from "../../../core/fact";
import type { CoverageCell, CoverageRow } from "../../../core/coverage";
import type { Registry } from "../../../core/registry";
import { torchCatalog } from "../model/catalog";
import { dispatchesOf, lacksMetaKernel, type Dispatch, type KernelOrFallback } from "./dispatch";
import type { TorchKernel } from "../model/facts";
import { autogradKeyOf, backendOf, isBackendKey } from "../model/keys";
import { gatherFallbacks, gatherOp, isShipped, keySpaceIn, opsInFiles, type TorchOp } from "../model/op";
import { linked } from "../editor/phrases";
import { computeTable, type DispatchTable } from "./table";

/** Every matrix has these columns. A built-in op's kernel for any other backend marks the files as a port. */
const USUAL_BACKENDS = ["CPU", "CUDA", "Meta"];

const BEST_FIRST: readonly CoverageCell["state"][] = ["own", "inherited", "unknown", "none"];

/** The files' ops against backends. Where the files port a built-in namespace to a backend, all of its ops too. */
export function coverage(registry: Registry): CoverageRow[] {
  const catalog = registry.catalog(torchCatalog);
  const fallbacks = gatherFallbacks(registry);
  const { ops, keysByNamespace } = survey(registry);
  const used = new Set([...keysByNamespace.values()].flatMap((keys) => [...keys]));
  const space = keySpaceIn(registry);
  const backends = unique([...USUAL_BACKENDS, ...space.rows.filter((key) => used.has(key))]);

  return ops.map((name) => {
    const op = gatherOp(name, registry);
    const isInCatalog = catalog?.definition(name) !== undefined;
    // Files that bring a backend's kernels for a namespace are that backend, so what they lack is missing.
    const isKnown = (key: string) =>
      !isInCatalog || catalog.knows(name, key) || keysByNamespace.get(op.namespace)?.has(key);
    const views = dispatchesOf(op, fallbacks, registry).map((dispatch) => ({
      dispatch,
      table: computeTable<KernelOrFallback>(dispatch.active, dispatch.fallbacks, { ...space, rows: backends }),
    }));
    const cellsAt = (key: string): CoverageCell[] =>
      views.map(({ dispatch, table }) => ({
        ...(cellOf(op, key, dispatch, table) ?? { state: isKnown(key) ? "none" : "unknown" }),
        only: dispatch.configurations,
      }));
    return {
      op: name,
      definition: op.definition && placeOf(op.definition),
      builtIn: isInCatalog || op.definition?.origin === "native_yaml",
      cells: Object.fromEntries(backends.map((key) => [key, bestOf(cellsAt(key))])),
    };
  });
}

/** The ops that `coverage` has a row for. */
export function coveredOps(registry: Registry): string[] {
  return survey(registry).ops;
}

/** The backend keys that the files serve in each namespace, and the ops that follow from them. */
function survey(registry: Registry) {
  // A fallback is a backend's answer for all of aten.
  const fallbacks = gatherFallbacks(registry).filter((fallback) => !isBuiltIn(fallback) && isShipped(fallback));
  const keysByNamespace = new Map([["aten", new Set(fallbacks.map(({ key }) => key).filter(isBackendKey))]]);
  const inFiles = opsInFiles(registry);
  for (const op of inFiles.map((name) => gatherOp(name, registry))) {
    const kernels = dispatchesOf(op, [], registry).flatMap(({ active }) => active.filter((each) => !isBuiltIn(each)));
    const keys = ensure(keysByNamespace, op.namespace, () => new Set());
    for (const key of kernels.map(backendServedBy).filter(isBackendKey)) keys.add(key);
  }
  const isPort = (key: string) => !USUAL_BACKENDS.includes(backendOf(key) ?? key);
  const ported = [...keysByNamespace].filter(([, keys]) => [...keys].some(isPort));
  const builtIn = ported.flatMap(([namespace]) => registry.catalog(torchCatalog)?.opsIn(namespace) ?? []);
  return { ops: unique([...inFiles, ...builtIn]), keysByNamespace };
}

/** A backend's list implements an op under `autograd` just as under `supported`. */
function backendServedBy({ key, origin }: TorchKernel): string {
  return origin === "backend_yaml" ? (backendOf(key) ?? key) : key;
}

function cellOf(
  op: TorchOp,
  key: string,
  dispatch: Dispatch,
  table: DispatchTable<KernelOrFallback>,
): CoverageCell | undefined {
  const entry = table.get(key);
  const listed = dispatch.active.find((kernel) => kernel.key === autogradKeyOf(key) && backendServedBy(kernel) === key);
  if (listed && entry?.label !== "kernel") return { state: "own", detail: `at ${listed.key}`, link: placeOf(listed) };
  if (!entry || lacksMetaKernel(op, entry)) return undefined;
  const { text, link } = linked(entry.source, op);
  if (entry.label === "kernel") return { state: "own", detail: text, link };
  return { state: "inherited", detail: entry.label === "backend fallback" ? entry.label : entry.source.key, link };
}

/** The best that any configuration has, with those that have it where not all do. */
function bestOf(cells: readonly CoverageCell[]): CoverageCell {
  const state = BEST_FIRST.find((each) => cells.some((cell) => cell.state === each)) ?? "none";
  const best = cells.filter((cell) => cell.state === state);
  return { ...best[0], state, only: best.length < cells.length ? best.flatMap((cell) => cell.only ?? []) : undefined };
}
