import { goingTo } from "../../../core/edit";
import { BUILT_IN, isBuiltIn, rivals } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { torchCatalog } from "../model/catalog";
import { libraries, type Library } from "../model/facts";

/** One library defines a namespace. Any number of fragments may add to it. */
export const duplicateLibrary = rule({
  code: "torch/duplicate-library",
  severity: "error",
  summary: "Two libraries define one namespace.",
  *check(namespace: string, registry: Registry) {
    const defining = registry.get(libraries, namespace).filter((library) => library.kind === "DEF");
    if (defining.length > 0 && registry.catalog(torchCatalog)?.claims(namespace)) {
      defining.unshift({ ...BUILT_IN, namespace, kind: "DEF", origin: "catalog" });
    }
    for (const [earlier, library] of rivals<Library>(defining)) {
      if (library.guarded) continue;
      const owner = isBuiltIn(earlier) ? "PyTorch itself" : "Another library";
      yield {
        message: `${owner} already defines the namespace ${namespace}, so loading fails. Add to it with a fragment.`,
        at: library,
        rival: { fact: earlier, message: `The other library that defines ${namespace}.` },
        fixes: () => [
          ...(library.asFragment ? [library.asFragment] : []),
          ...goingTo("Go to the other library", earlier),
        ],
      };
    }
  },
});
