/** A backend's file names ops only, so what follows from their schemas is worked out when asked. */
import { unique } from "../../../../core/collections";
import type { Registry } from "../../../../core/registry";
import type { Kernel } from "../../facts";
import { overloadsOf, schemaOf } from "../../known-ops";
import { parsePrinted } from "../../schema";
import { listings, type Listing } from "./facts";
import { kindOf, variantPackets, variantRoot, variantSignature, type VariantKind } from "./variant-schemas";

/** The kernels that a backend's generator adds for this op because the file lists its functional variant. */
export function variantKernels(op: string, registry: Registry): Kernel[] {
  const listed = registry.get(listings, variantRoot(op));
  return listed
    .filter((listing) => listing.op !== op && wrappedVariants(listing, listed, registry).includes(op))
    .map(({ span, scope, sequence, key, kernel }) => {
      return { span, scope, sequence, key, op, origin: "backend_yaml", kernel: `wrapper of ${kernel}`, implied: true };
    });
}

/** The ops for which `variantKernels` gives something. */
export function variantOps(registry: Registry): string[] {
  const ops = registry.keys(listings).flatMap((root) => {
    const listed = registry.get(listings, root);
    return listed.flatMap((listing) => wrappedVariants(listing, listed, registry));
  });
  return unique(ops);
}

/** The op, then the others of its group. */
export function variantsOf(op: string, registry: Registry): string[] {
  return unique([op, ...groupOf(op, registry).keys()]);
}

function wrappedVariants(listing: Listing, listed: readonly Listing[], registry: Registry): string[] {
  const group = listing.wrapsVariants ? groupOf(listing.op, registry) : undefined;
  if (group?.get(listing.op) !== "functional") return [];
  const beside = listed.filter((other) => other.scope.unit === listing.scope.unit && other.key === listing.key);
  return [...group.keys()].filter((op) => !beside.some((other) => other.op === op));
}

/** Empty without an out variant: torchgen then treats even `f` and `f_` as unrelated. */
function groupOf(op: string, registry: Registry): Map<string, VariantKind> {
  const own = parsePrinted(schemaOf(op, registry));
  const group = new Map<string, VariantKind>();
  if (!own) return group;
  const signature = variantSignature(own);
  for (const other of variantPackets(variantRoot(op)).flatMap((packet) => overloadsOf(packet, registry))) {
    const schema = parsePrinted(schemaOf(other, registry));
    if (schema && variantSignature(schema) === signature) group.set(other, kindOf(schema));
  }
  if (![...group.values()].includes("out")) group.clear();
  return group;
}
