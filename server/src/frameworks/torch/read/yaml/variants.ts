/** A backend's file names ops only, so what follows from their schemas is worked out when asked. */
import { unique } from "../../../../core/collections";
import type { Registry } from "../../../../core/registry";
import type { TorchKernel } from "../../model/facts";
import { overloadsOf, schemaOf } from "../../model/known-ops";
import { parsePrinted } from "../../schema";
import { listings, type Listing } from "./facts";
import { kindOf, variantPackets, variantRoot, variantSignature, type VariantKind } from "./variant-schemas";

/** The kernels that a backend's generator adds for this op because the file lists its functional variant. */
export function variantKernels(op: string, registry: Registry): TorchKernel[] {
  const listed = registry.get(listings, variantRoot(op));
  const isListedToo = ({ scope, key }: Listing) =>
    listed.some((own) => own.op === op && own.scope.unit === scope.unit && own.key === key);
  const wrapping = listed.filter((listing) => listing.wrapsVariants && !isListedToo(listing));
  // Every op is asked about, so a schema is parsed only if it writes to something.
  const printed = wrapping.length > 0 ? schemaOf(op, registry) : undefined;
  const own = printed?.includes("!") ? parsePrinted(printed) : undefined;
  if (!own || kindOf(own) === "functional") return [];

  const signature = variantSignature(own);
  const sources = wrapping.filter((listing) => {
    const schema = parsePrinted(schemaOf(listing.op, registry));
    return schema && kindOf(schema) === "functional" && variantSignature(schema) === signature;
  });
  if (sources.length === 0 || (kindOf(own) !== "out" && groupOf(op, registry).size === 0)) return [];
  return sources.map(({ span, scope, sequence, key, kernel }) => {
    return { span, scope, sequence, key, op, origin: "backend_yaml", kernel: `wrapper of ${kernel}`, implied: true };
  });
}

/** The ops for which `variantKernels` gives something. */
export function variantOps(registry: Registry): string[] {
  const listed = registry.keys(listings).flatMap((root) => registry.get(listings, root));
  const variants = unique(listed.flatMap(({ op }) => [...groupOf(op, registry).keys()]));
  return variants.filter((op) => variantKernels(op, registry).length > 0);
}

/** The op, then the others of its group. */
export function variantsOf(op: string, registry: Registry): string[] {
  return unique([op, ...groupOf(op, registry).keys()]);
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
