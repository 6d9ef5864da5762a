import { insertAt, type Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { overloadsOf } from "../../torch/model/known-ops";
import { splitOpName } from "../../torch/model/op-name";
import { chosenExporter } from "../model/exporters";
import type { Translation } from "../model/facts";

/** The TorchScript exporter never looks at a `custom_translation_table`, so only the other one refuses its keys. */
export const invalidTranslation = rule({
  code: "onnx/invalid-translation",
  severity: "error",
  summary: "A translation's target is not an overload, so PyTorch raises.",
  *check(translation: Translation, registry: Registry) {
    const { op, refusal, exporter = "dynamo" } = translation;
    if (refusal !== "packet" || chosenExporter(exporter, registry) !== "dynamo") return;
    yield {
      op,
      at: translation,
      message: `The target of ${translation.function} names no overload of ${op}. PyTorch raises TypeError for it.`,
      fixes: () => namingOverload(translation, registry),
    };
  },
});

/** Only in a dictionary's key: a variable that holds the op may have other uses. */
function namingOverload({ op, nameSpan }: Translation, registry: Registry): Fix[] {
  if (!nameSpan || !/^ *:/.test(registry.text(nameSpan.file)?.slice(nameSpan.end) ?? "")) return [];
  return overloadsOf(op, registry).map((name) => {
    const suffix = `.${splitOpName(name).overload || "default"}`;
    return { title: `Add ${suffix}`, edits: [insertAt(nameSpan.file, nameSpan.end, suffix)] };
  });
}
