import type { Registry } from "../../../core/registry";
import { traitsIn } from "../../torch/model/catalog";

/** `dynamo` is the exporter that is built on `torch.export`. */
export type Exporter = "dynamo" | "torchscript";

/** A call's `dynamo` argument: `default` where it is left out, and `unknown` where it is decided at run time. */
export type ExporterChoice = Exporter | "default" | "unknown";

export const EXPORTER_NAMES = { dynamo: "torch.export", torchscript: "TorchScript" } as const;

/** The release's default, then the other. */
export function exportersIn(registry: Registry): readonly [Exporter, Exporter] {
  return traitsIn(registry).exportsWithDynamo ? ["dynamo", "torchscript"] : ["torchscript", "dynamo"];
}

export function chosenExporter(choice: ExporterChoice, registry: Registry): Exporter | "unknown" {
  return choice === "default" ? exportersIn(registry)[0] : choice;
}

/** `torch.export exporter (default)`, `TorchScript exporter (dynamo=False)`. */
export function exporterLabel(exporter: Exporter, registry: Registry): string {
  const argument = `dynamo=${exporter === "dynamo" ? "True" : "False"}`;
  return `${EXPORTER_NAMES[exporter]} exporter (${exporter === exportersIn(registry)[0] ? "default" : argument})`;
}
