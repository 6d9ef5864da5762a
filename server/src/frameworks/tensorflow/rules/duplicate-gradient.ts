import { goingTo, removing } from "../../../core/edit";
import { BUILT_IN, isBuiltIn, rivals } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { tensorflowCatalog } from "../model/catalog";
import { gradients, type Gradient } from "../model/gradients";

/** The gradient registry takes each name once, and raises a KeyError for a second. */
export const duplicateGradient = rule({
  code: "tf/duplicate-gradient",
  severity: "error",
  summary: "A name has two gradients, so the import raises.",
  *check(name: string, registry: Registry) {
    const catalog = registry.catalog(tensorflowCatalog);
    const builtIn: Gradient[] = catalog?.gradientOf(name) ? [{ ...BUILT_IN, op: name }] : [];
    const written = registry.get(gradients, name).filter(({ guarded }) => !guarded);
    for (const [earlier, later] of rivals([...builtIn, ...written])) {
      const owner = isBuiltIn(earlier) ? `TensorFlow ${catalog?.release.version} has` : "There is";
      yield {
        op: name,
        at: later,
        message: `${owner} a gradient for ${name} already. This raises a KeyError. To replace it, register one under a new name and use gradient_override_map.`,
        rival: { fact: earlier, message: "The other gradient." },
        fixes: () => [
          ...(later.function === undefined && earlier.function === undefined && !isBuiltIn(earlier)
            ? removing("Remove this declaration", later, registry)
            : []),
          ...goingTo("Go to the other gradient", earlier),
        ],
      };
    }
  },
});
