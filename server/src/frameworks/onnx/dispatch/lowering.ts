// The torch.export exporter does not translate the model as it is written. It first traces it with fakes, rewrites what
// mutates, and takes apart each op that has no translation. This file says what those steps make of one op.
import { isBuiltIn, unread } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { torchCatalog } from "../../torch/model/catalog";
import { IMPLICIT } from "../../torch/model/keys";
import { schemaOf } from "../../torch/model/known-ops";
import { isShipped, type TorchOp } from "../../torch/model/op";
import { withoutOverload } from "../../torch/model/op-name";
import { decompositions } from "../../torch/read/python/facts";
import { aliasOf, isMutated, parsePrinted } from "../../torch/schema";
import { onnxCatalog } from "../model/catalog";
import { UNREAD_TRANSLATION } from "../model/facts";
import { targetOf, translationsOf } from "./translation-table";

const EXPORT_TABLE = "post_autograd";
const ONNXSCRIPT_NAMESPACES = ["prims", "quantized_decomposed", "torchvision"];

/** What becomes of an op that is not translated. */
export interface Lowering {
  readonly how: "decomposes" | "raises" | "unknown";
  /** Follows "The export …". */
  readonly clause: string;
}

/** Where the op never reaches the look-up of translations. */
export function loweringBefore(op: TorchOp, registry: Registry): Lowering | undefined {
  const schema = parsePrinted(schemaOf(op.name, registry));
  const isAliased = schema?.arguments.some(({ type }) => aliasOf(type)) ?? false;
  if (registry.catalog(onnxCatalog)?.alwaysDecomposes(op.name) || (isAliased && isComposite(op)))
    return { how: "decomposes", clause: "decomposes it: torch.export never keeps this op, translated or not" };
  if (!schema?.arguments.some(isMutated)) return undefined;
  if (isPyTorchs(op))
    return { how: "decomposes", clause: "first rewrites it to a variant that does not mutate, and translates that" };
  if (hasDecomposition(op, registry)) return undefined;
  // Such a call becomes a node of `auto_functionalized_v2`, which has no translation.
  return {
    how: "raises",
    clause: "raises ConversionError: it cannot translate a custom op that writes to an argument",
  };
}

/** Where no translation serves the op. */
export function loweringWithout(op: TorchOp, registry: Registry): Lowering {
  const decomposes = (means: string) => ({ how: "decomposes" as const, clause: `decomposes it, by its ${means}` });
  const doubt = doubtAbout(op, registry);
  if (doubt) return { how: "unknown", clause: `may have a translation: ${doubt}` };
  if (isComposite(op)) return decomposes("composite kernel");
  if (hasDecomposition(op, registry)) return decomposes("registered decomposition");
  return { how: "raises", clause: "raises DispatchError: the op has neither a translation nor a decomposition" };
}

/** Whether the exporter is sure to meet an op of the files, and to have no function for it. */
export function needsTranslation(op: TorchOp, registry: Registry): boolean {
  const isUntranslated = !isPyTorchs(op) && translationsOf(op.name, registry).length === 0;
  return isUntranslated && loweringWithout(op, registry).how === "raises";
}

export function isPyTorchs({ definition }: TorchOp): boolean {
  return definition !== undefined && (isBuiltIn(definition) || definition.origin === "native_yaml");
}

function doubtAbout(op: TorchOp, registry: Registry): string | undefined {
  if (registry.get(unread, UNREAD_TRANSLATION).some(isShipped)) return "one in the files could not be read";
  if (!op.definition) return "the op is defined elsewhere";
  const isRecorded = registry.catalog(onnxCatalog)?.translations(op.name) !== undefined;
  const mayBeSupplied = isPyTorchs(op) || ONNXSCRIPT_NAMESPACES.includes(op.namespace);
  return mayBeSupplied && !isRecorded ? "PyTorch's and onnxscript's own are in no catalog in use" : undefined;
}

function isComposite({ kernels }: TorchOp): boolean {
  return kernels.some(({ key }) => key === IMPLICIT);
}

function hasDecomposition({ name }: TorchOp, registry: Registry): boolean {
  const packet = withoutOverload(name);
  const isWritten = registry
    .get(decompositions, packet)
    .some((each) => each.table === EXPORT_TABLE && [packet, name, targetOf(name)].includes(each.name));
  return isWritten || (registry.catalog(torchCatalog)?.decomposes(name, EXPORT_TABLE) ?? false);
}
