import { isBuiltIn, rivals } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { torchCatalog, traitsIn } from "../model/catalog";
import { fallbacks } from "../model/facts";
import { removingEither } from "./replacement";

/** A key has one fallback. Only AutogradPrivateUse1's may be replaced, for the sake of out-of-tree backends. */
export const duplicateFallback = rule({
  code: "torch/duplicate-fallback",
  severity: "error",
  summary: "One key has two fallbacks.",
  *check(key: string, registry: Registry) {
    if (key === "AutogradPrivateUse1" && traitsIn(registry).replacesPluginAutograd) return;
    const builtIn = registry.catalog(torchCatalog)?.fallbacks.filter((fallback) => fallback.key === key) ?? [];
    for (const [earlier, later] of rivals([...builtIn, ...registry.get(fallbacks, key)])) {
      const first = isBuiltIn(earlier) ? `PyTorch already has a fallback for ${key}` : `${key} has two fallbacks`;
      yield {
        message: `${first}, so loading fails.`,
        at: later,
        rival: { fact: earlier, message: `The other fallback, ${earlier.kernel}.` },
        fixes: () => removingEither("fallback", earlier, later, registry),
      };
    }
  },
});
