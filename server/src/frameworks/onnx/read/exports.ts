import { spanKey } from "../../../core/span";
import type { Use, UseReader } from "../../../syntax/python/uses/use";
import { truthOf } from "../../../syntax/python/values/values";
import { exportedFunctions, onnxExports, type OnnxExport } from "../model/exports";

const EXPORT = "torch.onnx.export";
const FOR_BOTH_EXPORTERS =
  /^(model|args|f|verbose|input_names|output_names|opset_version|dynamic_axes|export_params|keep_initializers_as_inputs|training|operator_export_type|do_constant_folding|custom_opsets)$/;

export const exportReader: UseReader = {
  roots: [EXPORT],
  wants: (value) => value.kind === "reference" && value.name === EXPORT,
  read(use, sink) {
    const { call } = use;
    if (!call || use.isCaught()) return;
    const isPortable = (call.keywords ?? []).every(([keyword]) => FOR_BOTH_EXPORTERS.test(keyword));
    const fact = {
      span: { ...use.span, end: call.end },
      exporter: exporterOf(use),
      lastArgumentEnd: isPortable ? use.lastArgumentEnd : undefined,
    };
    sink.add(onnxExports, "", fact);
    for (const definition of use.reached()) sink.add(exportedFunctions, spanKey(definition), { ...fact });
  },
};

/** With `fallback=True`, some releases try one exporter and then the other. */
function exporterOf(use: Use): OnnxExport["exporter"] {
  const dynamo = use.keyword("dynamo");
  if (use.keyword("fallback") || (!dynamo && use.call?.hasStarKeywords)) return "unknown";
  if (!dynamo) return "default";
  const truth = truthOf(dynamo);
  return truth === undefined ? "unknown" : truth ? "dynamo" : "torchscript";
}
