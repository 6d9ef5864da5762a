import { isBuiltIn, placeOf, unread } from "../../../core/fact";
import { verdict, type Verdict, type Verdicts } from "../../../core/answers/readiness";
import type { Registry } from "../../../core/registry";
import { gatherOp, isShipped, type TorchOp } from "../../torch/model/op";
import { fakeOf } from "../../torch/readiness/tracing";
import { chosenExporter, EXPORTER_NAMES, exportersIn, type Exporter } from "../model/exporters";
import { onnxExports } from "../model/exports";
import { symbolics, unreadKey } from "../model/facts";
import { groupFor } from "../model/ops";
import { isPyTorchs, loweringBefore, loweringWithout } from "./lowering";
import { finalSlots, servedTargets } from "./table";
import { mainTranslation } from "./translation-table";

/**
 * `onnx` answers for the default exporter, unless every export in the files asks for the other. `onnx-torchscript` answers for
 * that exporter alone, in files that have anything to do with it.
 */
export function readiness(name: string, registry: Registry): Verdicts {
  const op = gatherOp(name, registry);
  const verdicts = { dynamo: translationVerdict(op, registry), torchscript: symbolicVerdict(op, registry) };
  const [usual, other] = exportersIn(registry);
  const used = exportersUsed(registry);
  const asksForOther = used.length > 0 && used.every((each) => each === other);
  const { reason } = verdicts[other];
  const onnx = asksForOther
    ? { ...verdicts[other], reason: `The files export with the ${EXPORTER_NAMES[other]} exporter only. ${reason}` }
    : verdicts[usual];
  const hasColumn = usual === "dynamo" && (used.includes("torchscript") || registry.keys(symbolics).length > 0);
  return hasColumn ? { onnx, "onnx-torchscript": verdicts.torchscript } : { onnx };
}

function exportersUsed(registry: Registry): Exporter[] {
  const all = registry.get(onnxExports, "");
  return (all.some(isShipped) ? all.filter(isShipped) : all)
    .map(({ exporter }) => chosenExporter(exporter, registry))
    .filter((exporter) => exporter !== "unknown");
}

function translationVerdict(op: TorchOp, registry: Registry): Verdict {
  const before = loweringBefore(op, registry);
  const translation = before ? undefined : mainTranslation(op.name, registry);
  if (translation) {
    return isPyTorchs(op) || fakeOf(op, registry) !== undefined
      ? verdict("ok", "It has a translation for the torch.export exporter.", placeOf(translation))
      : verdict("fails", "It has a translation, but the exporter needs a fake to trace it.");
  }
  const { how, clause } = before ?? loweringWithout(op, registry);
  if (how === "decomposes") return verdict("unknown", `The export ${clause}, so the ops that it calls decide.`);
  if (how === "unknown") return verdict("unknown", `The export ${clause}.`);
  if (before) return verdict("fails", `The export ${clause}.`);
  const symbolic = groupFor(op.name, registry).symbolics.findLast((each) => !isBuiltIn(each));
  return symbolic
    ? verdict(
        "fails",
        "It has only a symbolic, which the torch.export exporter ignores. Pass dynamo=False, or add a translation.",
        symbolic.span,
      )
    : verdict("fails", "It has no translation. Give the export a custom_translation_table.");
}

function symbolicVerdict(op: TorchOp, registry: Registry): Verdict {
  const group = groupFor(op.name, registry);
  const symbolic = servedTargets(finalSlots(group)).at(-1)?.symbolic;
  if (symbolic) return verdict("ok", "It has a symbolic.", placeOf(symbolic));
  if (group.incomplete || registry.get(unread, unreadKey()).length > 0)
    return verdict("unknown", "A symbolic could not be read.");
  return verdict("fails", "It has no symbolic. Register one, or call it from an autograd.Function that has one.");
}
