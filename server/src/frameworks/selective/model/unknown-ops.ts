import type { Registry } from "../../../core/registry";
import { asSentence, didYouMean } from "../../../core/text/wording";
import { tensorflowCatalog } from "../../tensorflow/model/catalog";
import { definitions } from "../../tensorflow/model/facts";
import { isSurelyUndefined, type TensorFlowOp } from "../../tensorflow/model/op";

/** In TensorFlow's own tree the catalog steps aside, and the folders that are read may lack its core ops. */
export function isUnknownOp(op: TensorFlowOp, registry: Registry): boolean {
  const lacksCoreOps = registry.isOwnSource(tensorflowCatalog) && registry.get(definitions, "NoOp").length === 0;
  return !lacksCoreOps && isSurelyUndefined(op, registry);
}

export function unknownOpMessage(op: string, consequence: string, meant: string | undefined): string {
  const fault = `Neither the files nor the catalog define the op ${JSON.stringify(op)}. ${asSentence(consequence)}`;
  return fault + didYouMean(meant);
}
