import type { Naming } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { tensorflowCatalog } from "../model/catalog";
import { definitions, dependents, kernels } from "../model/facts";
import { opsCalledAs, WRAPPER_PREFIX, wrapperName } from "../model/uses";
import { refuseOpName } from "../spec/definition";

export function lookUpOp(typed: string, registry: Registry): string[] {
  if (typed.startsWith(WRAPPER_PREFIX)) return opsCalledAs(typed.slice(WRAPPER_PREFIX.length), registry);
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
  isRegisteredAfter: (_op, before, next) => next === '"' && /\b(Name|REGISTER_OP)\(\s*"$/.test(before.slice(-200)),
  calledAs: wrapperName,
};
