import { spanKey } from "../../../core/span";
import type { Use, UseReader } from "../../../syntax/python/uses/use";
import { truthOf, UNKNOWN, type Value } from "../../../syntax/python/values/values";
import type { ExporterChoice } from "../model/exporters";
import { exportedFunctions, onnxExports } from "../model/exports";

const EXPORT = "torch.onnx.export";
/** A test, or the assignment of a flag that is tested. */
const TESTS_RELEASE = /^(if\b|elif\b|\w+\s*=)[^]*((?<!opset_)version|signature|["']dynamo["']|is_torch)/i;
const FOR_BOTH_EXPORTERS =
  /^(model|args|f|verbose|input_names|output_names|opset_version|dynamic_axes|export_params|keep_initializers_as_inputs|training|operator_export_type|do_constant_folding|custom_opsets)$/;

export const exportReader: UseReader = {
  roots: [EXPORT],
  wants: (value) => value.kind === "reference" && value.name === EXPORT,
  read(use, sink) {
    const { call } = use;
    if (!call) return;
    const dynamo = use.keyword("dynamo") ?? (call.hasStarKeywords ? UNKNOWN : undefined);
    const exporter = exporterChoice(dynamo, use.keyword("fallback"));
    // An attempt with `dynamo=False` is no fault either way, and shows which exporter the files count on.
    if (exporter !== "torchscript" && isAttempt(use)) return;
    const isPortable = (call.keywords ?? []).every(([keyword]) => FOR_BOTH_EXPORTERS.test(keyword));
    const fact = {
      span: { ...use.span, end: call.end },
      exporter,
      lastArgumentEnd: isPortable ? use.lastArgumentEnd : undefined,
    };
    sink.add(onnxExports, "", fact);
    for (const definition of use.reached()) sink.add(exportedFunctions, spanKey(definition), { ...fact });
  },
};

/** From an export's arguments. With `fallback=True`, some releases try one exporter and then the other. */
export function exporterChoice(dynamo: Value | undefined, fallback: Value | undefined): ExporterChoice {
  if (fallback) return "unknown";
  if (!dynamo) return "default";
  const truth = truthOf(dynamo);
  return truth === undefined ? "unknown" : truth ? "dynamo" : "torchscript";
}

/** Whether the program is ready for this export to fail, or gets to it only with some other PyTorch. */
function isAttempt(use: Use): boolean {
  return use.isCaught() || use.isFallback() || use.surroundings().some((header) => TESTS_RELEASE.test(header));
}
