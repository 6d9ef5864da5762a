import { goingTo } from "../../../core/edit";
import { BUILT_IN, isBuiltIn, rivals } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { torchCatalog } from "../model/catalog";
import { overloadsOf } from "../model/known-ops";
import { decompositionRemovals, decompositions, type Decomposition } from "../read/python/facts";
import { serves } from "./evidence";

/** A packet stands for all its overloads, and the first that the table has raises "duplicate registrations". */
export const duplicateDecomposition = rule({
  code: "torch/duplicate-decomposition",
  severity: "error",
  summary: "register_decomposition names an overload that its table has already.",
  *check(packet: string, registry: Registry) {
    const catalog = registry.catalog(torchCatalog);
    const removals = registry.get(decompositionRemovals, "");
    const written = registry
      .get(decompositions, packet)
      .filter((each) => !removals.some((removal) => serves(removal, each)));
    const reported = new Set<Decomposition>();
    for (const op of written.length > 0 ? overloadsOf(packet, registry) : []) {
      const own = written.filter(({ name }) => name === packet || name.replace(/\.default$/, "") === op);
      const builtIn = own
        .filter(({ table }) => catalog?.decomposes(op, table))
        .map((each) => ({ ...each, ...BUILT_IN }));
      for (const [earlier, later] of rivals([...builtIn, ...own], ({ table }) => table)) {
        if (reported.size === reported.add(later).size) continue;
        const owner = isBuiltIn(earlier) ? `PyTorch ${catalog?.release.version} has` : "There is";
        yield {
          op,
          at: later,
          message: `${owner} a decomposition of ${op} already. This raises a RuntimeError. Give register_decomposition a registry of your own.`,
          rival: { fact: earlier, message: "The other decomposition." },
          fixes: () => goingTo("Go to the other decomposition", earlier),
        };
      }
    }
  },
});
