import { uniqueBy } from "../../../core/collections";
import { insertAt, type Fix } from "../../../core/edit";
import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { spanKey } from "../../../core/span";
import { overloadsOf } from "../../torch/model/known-ops";
import { gatherOp, isShipped } from "../../torch/model/op";
import { uses } from "../../torch/model/uses";
import { needsTranslation } from "../dispatch/lowering";
import type { SymbolicGroup } from "../dispatch/table";
import { chosenExporter } from "../model/exporters";
import { exportedFunctions, onnxExports, type OnnxExport } from "../model/exports";

/** Since 2.9, `torch.onnx.export` uses the exporter that is built on `torch.export`, and that one ignores symbolics. */
export const wrongExporter = rule({
  code: "onnx/wrong-exporter",
  severity: "error",
  summary: "A model's custom op has only a symbolic, which the default exporter ignores.",
  *check(group: SymbolicGroup, registry: Registry) {
    const symbolic = group.symbolics.findLast((each) => !isBuiltIn(each));
    const ops = symbolic ? overloadsOf(group.name, registry).map((name) => gatherOp(name, registry)) : [];
    if (!symbolic || ops.length === 0 || !ops.every((op) => needsTranslation(op, registry))) return;

    const usesDynamo = ({ exporter }: OnnxExport) => chosenExporter(exporter, registry) === "dynamo";
    const calls = registry.get(uses, group.name).filter(({ form }) => form === "call");
    const sure = calls.flatMap(({ within, isSure }) =>
      within && isSure ? registry.get(exportedFunctions, within) : [],
    );
    const failing = uniqueBy(sure.filter(usesDynamo), ({ span }) => spanKey(span));
    const related = [{ span: symbolic.span, message: "The symbolic." }];
    const advice = "Pass dynamo=False, or give it a custom_translation_table.";
    for (const at of failing) {
      const message = `The model calls ${group.name}, which has only a symbolic. This exporter ignores symbolics, so it raises DispatchError. ${advice}`;
      yield { op: group.name, at, message, related, fixes: () => choosingTorchScript(at) };
    }
    if (sure.length > 0 || calls.length === 0) return;
    const at = registry.get(onnxExports, "").find((each) => isShipped(each) && usesDynamo(each));
    const message = `If the model calls ${group.name}, this raises DispatchError. The op has only a symbolic, which this exporter ignores. ${advice}`;
    if (at) yield { severity: "hint" as const, op: group.name, at, message, related };
  },
});

function choosingTorchScript({ span, exporter, lastArgumentEnd }: OnnxExport): Fix[] {
  if (exporter !== "default" || lastArgumentEnd === undefined) return [];
  return [{ title: "Pass dynamo=False", edits: [insertAt(span.file, lastArgumentEnd, ", dynamo=False")] }];
}
