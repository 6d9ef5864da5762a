import type { CallSiteFinder, Naming } from "../../core/framework";
import type { Registry } from "../../core/registry";
import { catalogSection } from "./catalog";
import { definitions, dependents, kernels } from "./facts";
import { refuseOpName } from "./spec/definition";

export function lookUpOp(typed: string, registry: Registry): string[] {
  const name = typed.replace(/^(?:\w+\.)*raw_ops\./, "");
  // No op's name has a colon, so a PyTorch name need not load the catalog.
  if (name.includes(":")) return [];
  const inFiles =
    registry.getAnywhere(definitions, name).length +
      registry.getAnywhere(kernels, name).length +
      registry.getAnywhere(dependents, name).length >
    0;
  return inFiles || registry.catalog(catalogSection)?.defines(name) ? [name] : [];
}

/** A `Package>` prefix groups ops, but is part of the name: a rename can add or change it. */
export const naming: Naming = {
  split: (op) => ({ namespace: op.slice(0, Math.max(op.lastIndexOf(">"), 0)), base: op }),
  refuse: (base) => refuseOpName(base) ?? (/^[\w>]+$/.test(base) ? undefined : "Use only letters, digits, _ and >."),
};

export const callSites: CallSiteFinder = {
  words: ["raw_ops."],
  find(file, text) {
    if (!/\.pyi?$/.test(file)) return [];
    return [...text.matchAll(/\b(?:tf\.(?:compat\.v[12]\.)?|tensorflow\.)?raw_ops\.([A-Z]\w*)/g)].map(
      ({ 0: whole, 1: name = "", index }) => {
        const end = index + whole.length;
        return { name, span: { file, start: index, end }, nameSpan: { file, start: end - name.length, end } };
      },
    );
  },
};
