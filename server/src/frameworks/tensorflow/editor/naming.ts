import { ensure } from "../../../core/collections";
import type { Naming } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { tensorflowCatalog } from "../model/catalog";
import { definitions, dependents, kernels } from "../model/facts";
import { definedOps } from "../model/op";
import { refuseOpName } from "../spec/definition";

/** Marks a name as that of an op's Python function. Alone, `add` would also mean PyTorch's op. */
export const WRAPPER_PREFIX = "op_library.";

const wrapperNames = new Map<string, string>();

export function lookUpOp(typed: string, registry: Registry): string[] {
  if (typed.startsWith(WRAPPER_PREFIX)) {
    const wanted = typed.slice(WRAPPER_PREFIX.length);
    return definedOps(registry).filter((op) => ensure(wrapperNames, op, () => wrapperName(op)) === wanted);
  }
  const name = typed.replace(/^(?:\w+\.)*raw_ops\./, "");
  // No op's name has a colon, so a PyTorch name need not load the catalog.
  if (name.includes(":")) return [];
  const inFiles =
    registry.getAnywhere(definitions, name).length +
      registry.getAnywhere(kernels, name).length +
      registry.getAnywhere(dependents, name).length >
    0;
  return inFiles || registry.catalog(tensorflowCatalog)?.defines(name) ? [name] : [];
}

/** A `Package>` prefix groups ops, but is part of the name: a rename can add or change it. */
export const naming: Naming = {
  split: (op) => ({ namespace: op.slice(0, Math.max(op.lastIndexOf(">"), 0)), base: op }),
  refuse: (base) => refuseOpName(base) ?? (/^[\w>]+$/.test(base) ? undefined : "Use only letters, digits, _ and >."),
  isBuiltIn: (op, registry) => registry.catalog(tensorflowCatalog)?.defines(op) ?? false,
  calledAs: wrapperName,
};

/** `Lab>TopKV2` is `lab_top_kv2`, by `GenerateLowerCaseOpName` in python_op_gen. */
function wrapperName(op: string): string {
  return op.replace(/>|(?<=[a-z])(?=[A-Z])|(?<=[^>])(?=[A-Z][a-z])/g, "_").toLowerCase();
}
