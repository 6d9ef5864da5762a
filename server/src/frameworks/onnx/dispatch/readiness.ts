import { isBuiltIn, unread } from "../../../core/fact";
import { verdict, type Verdict, type Verdicts } from "../../../core/readiness";
import type { Registry } from "../../../core/registry";
import { traitsIn } from "../../torch/model/catalog";
import { IMPLICIT } from "../../torch/model/keys";
import { gatherOp, isShipped, type TorchOp } from "../../torch/model/op";
import { withoutOverload } from "../../torch/model/op-name";
import { decompositions } from "../../torch/read/python/facts";
import { fakeOf } from "../../torch/readiness/tracing";
import { onnxExports, type OnnxExport } from "../model/exports";
import { UNREAD_TRANSLATION, unreadKey } from "../model/facts";
import { groupFor } from "../model/ops";
import { translationRows, translationsOf } from "./translation-table";

export function readiness(name: string, registry: Registry): Verdicts {
  return { onnx: exportVerdict(gatherOp(name, registry), registry) };
}

function exportVerdict(op: TorchOp, registry: Registry): Verdict {
  const [translation] = translationRows(translationsOf(op.name, registry)).map((row) => row.translation);
  if (translation) {
    if (fakeOf(op, registry) === undefined)
      return verdict("fails", "It has a translation, but the exporter needs a fake to trace it.");
    return verdict("ok", "It has a translation for the default exporter.", translation.span);
  }
  if (!needsTranslation(op, registry))
    return verdict(
      "unknown",
      "It may export through a composite kernel, a decomposition or a translation that was not read.",
    );
  const group = groupFor(op.name, registry);
  const symbolic = group.symbolics.findLast((each) => !isBuiltIn(each));
  if (!symbolic) {
    if (group.incomplete || registry.get(unread, unreadKey()).length > 0)
      return verdict("unknown", "A symbolic could not be read.");
    return verdict("fails", "It has neither a translation nor a symbolic. Give the export a custom_translation_table.");
  }
  const all = registry.get(onnxExports, "");
  const exports = all.some(isShipped) ? all.filter(isShipped) : all;
  const usesSymbolics =
    exports.length > 0 ? !exports.some((each) => usesDynamo(each, registry)) : !traitsIn(registry).exportsWithDynamo;
  return usesSymbolics
    ? verdict("ok", "It has a symbolic, and the TorchScript exporter is used.", symbolic.span)
    : verdict(
        "fails",
        "It has only a symbolic, which the default exporter ignores. Pass dynamo=False, or add a translation.",
        symbolic.span,
      );
}

/** Whether the exporter that is built on `torch.export` is sure to meet the op, and to have no function for it. */
export function needsTranslation(op: TorchOp, registry: Registry): boolean {
  const { definition } = op;
  if (!definition || isBuiltIn(definition) || definition.origin === "native_yaml") return false;
  if (
    op.kernels.some(({ key }) => key === IMPLICIT) ||
    registry.get(decompositions, withoutOverload(op.name)).length > 0
  )
    return false;
  return translationsOf(op.name, registry).length === 0 && !registry.get(unread, UNREAD_TRANSLATION).some(isShipped);
}

export function usesDynamo({ exporter }: OnnxExport, registry: Registry): boolean {
  return exporter === "dynamo" || (exporter === "default" && traitsIn(registry).exportsWithDynamo);
}
