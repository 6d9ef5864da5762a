import { ensure, unique } from "../../../core/collections";
import { withoutTestOps, type CoverageRow } from "../../../core/answers/coverage";
import { isBuiltIn, placeOf } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { torchCatalog } from "../model/catalog";
import { backendOf, isBackendKey } from "../model/keys";
import { gatherFallbacks, gatherOp, isShipped, keySpaceIn, opsInFiles } from "../model/op";
import { dispatchesOf } from "./dispatch";
import { backendServedBy, BackendSupport } from "./how";

/** Every matrix has these columns. A built-in op's kernel for any other backend marks the files as a port. */
const USUAL_BACKENDS = ["CPU", "CUDA", "Meta"];

/** The files' ops against backends. Where the files port a built-in namespace to a backend, all of its ops too. */
export function coverage(registry: Registry): CoverageRow[] {
  const catalog = registry.catalog(torchCatalog);
  const { ops, keysByNamespace } = survey(registry);
  const used = new Set([...keysByNamespace.values()].flatMap((keys) => [...keys]));
  const backends = unique([...USUAL_BACKENDS, ...keySpaceIn(registry).rows.filter((key) => used.has(key))]);
  const support = new BackendSupport(registry, keysByNamespace);

  return ops.map((name) => {
    const { definition } = gatherOp(name, registry);
    return {
      op: name,
      definition: definition && placeOf(definition),
      builtIn: catalog?.definition(name) !== undefined || definition?.origin === "native_yaml",
      cells: Object.fromEntries(backends.map((key) => [key, support.cellOf(name, key)])),
    };
  });
}

/** The ops that `coverage` has a row for. */
export function coveredOps(registry: Registry): string[] {
  return survey(registry).ops;
}

/** The devices that the files port `aten` to, without their sparse, nested and quantized keys. */
export function portedBackends(registry: Registry): string[] {
  const keys = [...(survey(registry).keysByNamespace.get("aten") ?? [])];
  return keys.filter((key) => isPort(key) && (backendOf(key) ?? key) === key);
}

/** The backend keys that the files serve in each namespace, and the ops that follow from them. */
export function survey(registry: Registry) {
  // A fallback is a backend's answer for all of aten.
  const fallbacks = gatherFallbacks(registry).filter((fallback) => !isBuiltIn(fallback) && isShipped(fallback));
  const keysByNamespace = new Map([["aten", new Set(fallbacks.map(({ key }) => key).filter(isBackendKey))]]);
  const inFiles = withoutTestOps(opsInFiles(registry).map((name) => gatherOp(name, registry)));
  for (const op of inFiles) {
    const kernels = dispatchesOf(op, [], registry).flatMap(({ active }) => active.filter((each) => !isBuiltIn(each)));
    const keys = ensure(keysByNamespace, op.namespace, () => new Set());
    for (const key of kernels.map(backendServedBy).filter(isBackendKey)) keys.add(key);
  }
  const ported = [...keysByNamespace].filter(([, keys]) => [...keys].some(isPort));
  const builtIn = ported.flatMap(([namespace]) => registry.catalog(torchCatalog)?.opsIn(namespace) ?? []);
  return { ops: unique([...inFiles.map(({ name }) => name), ...builtIn]), keysByNamespace };
}

function isPort(key: string): boolean {
  return !USUAL_BACKENDS.includes(backendOf(key) ?? key);
}
