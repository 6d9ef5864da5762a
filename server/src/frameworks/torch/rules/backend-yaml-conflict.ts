import { groupBy } from "../../../core/collections";
import { deletion, type Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { withoutNamespace } from "../model/op-name";
import type { Listing } from "../read/yaml/facts";
import { variantsOf } from "../read/yaml/variants";

/** torchgen gives all variants of an op to the backend's key or all to its autograd key, and raises on a mix. */
export const backendYamlConflict = rule({
  code: "torch/backend-yaml-conflict",
  severity: "error",
  summary: "A backend's YAML lists an op, or two variants of one, as supported and as autograd.",
  *check(listings: readonly Listing[], registry: Registry) {
    for (const inFile of groupBy(listings, (listing) => listing.scope.unit).values()) {
      const forward = groupBy(
        inFile.filter(({ list }) => list !== "autograd"),
        ({ op }) => op,
      );
      for (const autograd of inFile.filter((listing) => listing.list === "autograd")) {
        const clashing = variantsOf(autograd.op, registry).flatMap((op) => forward.get(op) ?? []);
        const [other] = clashing;
        if (!other) continue;
        const [name, otherName] = [withoutNamespace(autograd.op), withoutNamespace(other.op)];
        const subject = name === otherName ? "" : `its variant ${otherName} `;
        yield {
          op: autograd.op,
          at: autograd,
          message: `${name} is listed under autograd and ${subject}under ${other.list}. torchgen refuses the mix.`,
          rival: { fact: other, message: `Listed under ${other.list}.` },
          fixes: () => removeAll(`Remove ${otherName} from ${other.list}`, clashing, registry),
        };
      }
    }
  },
});

function removeAll(title: string, clashing: readonly Listing[], registry: Registry): Fix[] {
  const removals = clashing.flatMap((listing) => listing.removals);
  // Neighbours in a one-line list share their comma.
  const sorted = removals.toSorted((a, b) => a.start - b.start);
  const disjoint = sorted.map((span, index) => ({ ...span, start: Math.max(span.start, sorted[index - 1]?.end ?? 0) }));
  return disjoint.length > 0 ? [{ title, edits: disjoint.map((span) => deletion(span, registry)) }] : [];
}
