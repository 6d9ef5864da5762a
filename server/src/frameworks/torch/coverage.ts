import { ensure, unique } from "../../core/collections";
import { isBuiltIn, placeOf } from "../../core/fact";
import type { CoverageCell, CoverageRow } from "../../core/framework";
import type { Registry } from "../../core/registry";
import { torchCatalog } from "./catalog";
import { dispatchesOf, lacksMetaKernel, type Dispatch, type Registration } from "./dispatch";
import type { Kernel } from "./facts";
import { autogradKeyOf, backendOf, isBackendKey } from "./keys";
import { gatherFallbacks, gatherOp, isShipped, keySpaceIn, opsInFiles, type TorchOp } from "./op";
import { linked } from "./phrases";
import { computeTable, type Table } from "./table";

/** Every matrix has these columns. A built-in op's kernel for any other backend marks the files as a port. */
const USUAL_BACKENDS = ["CPU", "CUDA", "Meta"];

const BEST_FIRST: readonly CoverageCell["state"][] = ["own", "inherited", "unknown", "none"];

/** The files' ops against backends. Where the files port a built-in namespace to a backend, all of its ops too. */
export function coverage(registry: Registry): CoverageRow[] {
  const catalog = registry.catalog(torchCatalog);
  const fallbacks = gatherFallbacks(registry);
  const gather = (name: string) => {
    const op = gatherOp(name, registry);
    return { op, dispatches: dispatchesOf(op, fallbacks, registry) };
  };
  const inFiles = new Map(opsInFiles(registry).map((name) => [name, gather(name)]));

  // A fallback is a backend's answer for all of aten.
  const fallbackKeys = fallbacks.filter((each) => !isBuiltIn(each) && isShipped(each)).map(({ key }) => key);
  const written = new Map([["aten", new Set(fallbackKeys.filter(isBackendKey))]]);
  for (const { op, dispatches } of inFiles.values()) {
    const kernels = dispatches.flatMap(({ active }) => active).filter((kernel) => !isBuiltIn(kernel));
    for (const key of kernels.map(backendServedBy).filter(isBackendKey)) {
      ensure(written, op.namespace, () => new Set()).add(key);
    }
  }
  const space = keySpaceIn(registry);
  const used = new Set([...written.values()].flatMap((keys) => [...keys]));
  const backends = unique([...USUAL_BACKENDS, ...space.rows.filter((key) => used.has(key))]);
  const isPort = (key: string) => !USUAL_BACKENDS.includes(backendOf(key) ?? key);
  const ported = [...written].flatMap(([namespace, keys]) =>
    [...keys].some(isPort) ? (catalog?.opsIn(namespace) ?? []) : [],
  );

  return unique([...inFiles.keys(), ...ported]).map((name) => {
    const { op, dispatches } = inFiles.get(name) ?? gather(name);
    const isInCatalog = catalog?.definition(name) !== undefined;
    // Files that bring a backend's kernels for a namespace are that backend, so what they lack is missing.
    const isKnown = (key: string) => !isInCatalog || catalog.knows(name, key) || written.get(op.namespace)?.has(key);
    const views = dispatches.map((dispatch) => ({
      dispatch,
      table: computeTable<Registration>(dispatch.active, dispatch.fallbacks, { ...space, rows: backends }),
    }));
    const cellAt = (key: string): CoverageCell => {
      const cells = views.map(({ dispatch, table }) => ({
        ...(cellOf(op, key, dispatch, table) ?? ({ state: isKnown(key) ? "none" : "unknown" } as const)),
        only: dispatch.configurations,
      }));
      return bestOf(cells);
    };
    return {
      op: name,
      definition: op.definition && placeOf(op.definition),
      builtIn: isInCatalog || op.definition?.origin === "native_yaml",
      cells: Object.fromEntries(backends.map((key) => [key, cellAt(key)])),
    };
  });
}

/** A backend's list implements an op under `autograd` just as under `supported`. */
function backendServedBy({ key, origin }: Kernel): string {
  return origin === "backend_yaml" ? (backendOf(key) ?? key) : key;
}

function cellOf(op: TorchOp, key: string, dispatch: Dispatch, table: Table<Registration>): CoverageCell | undefined {
  const entry = table.get(key);
  const listed = dispatch.active.find((kernel) => kernel.key === autogradKeyOf(key) && backendServedBy(kernel) === key);
  if (listed && entry?.label !== "kernel") return { state: "own", detail: `at ${listed.key}`, link: placeOf(listed) };
  if (!entry || lacksMetaKernel(op, entry)) return undefined;
  const { text, link } = linked(entry.source);
  if (entry.label === "kernel") return { state: "own", detail: text, link };
  return { state: "inherited", detail: entry.label === "backend fallback" ? entry.label : entry.source.key, link };
}

/** The best that any configuration has, with those that have it where not all do. */
function bestOf(cells: readonly CoverageCell[]): CoverageCell {
  const state = BEST_FIRST.find((each) => cells.some((cell) => cell.state === each)) ?? "none";
  const best = cells.filter((cell) => cell.state === state);
  return { ...best[0], state, only: best.length < cells.length ? best.flatMap((cell) => cell.only ?? []) : undefined };
}
