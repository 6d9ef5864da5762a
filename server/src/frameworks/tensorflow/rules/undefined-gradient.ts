import { replacing } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { didYouMean } from "../../../core/text/wording";
import { tensorflowCatalog } from "../model/catalog";
import { definitions } from "../model/facts";
import { gradientOverrides, gradients } from "../model/gradients";
import { gatherOp, isSurelyUndefined, nearestOp } from "../model/op";

/** TensorFlow takes a gradient for any name, and looks it up by the op's whole name, `Package>` included. */
export const undefinedGradient = rule({
  code: "tf/undefined-op",
  severity: "warning",
  summary: "A kernel or gradient names an op that neither the files nor the catalog define.",
  *check(name: string, registry: Registry) {
    if (!isSurelyUndefined(gatherOp(name, registry), registry)) return;
    if (registry.get(gradientOverrides, name).length > 0) return;
    const meant = nearestOp(name, registry);
    // With no op in the files, or with an override map that is computed, only a name beside an op's is suspect.
    const isOpen = () => registry.get(gradientOverrides, "?").length > 0 || registry.keys(definitions).length === 0;
    if (meant === undefined && isOpen()) return;
    const isFree = () =>
      meant !== undefined &&
      registry.get(gradients, meant).length === 0 &&
      !registry.catalog(tensorflowCatalog)?.gradientOf(meant);
    for (const gradient of registry.get(gradients, name).filter(({ isNamedElsewhere }) => !isNamedElsewhere)) {
      yield {
        severity: gradient.function === undefined ? ("hint" as const) : undefined,
        op: name,
        at: gradient,
        message: `No op is named ${name}. This gradient is never used unless another library defines it.${didYouMean(meant)}`,
        fixes: () => (meant && isFree() ? replacing(`Change to ${meant}`, gradient.nameSpan, meant) : []),
      };
    }
  },
});
