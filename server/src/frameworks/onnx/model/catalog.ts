import * as z from "zod/mini";
import { validSection } from "../../../core/catalog-shape";
import { ensure } from "../../../core/collections";
import { BUILT_IN } from "../../../core/fact";
import type { CatalogSection } from "../../../core/registry";
import { torchCatalog } from "../../torch/model/catalog";
import type { Symbolic } from "./facts";

/** The TorchScript exporter's registry, with all of its opset modules loaded. */
interface OnnxCatalog {
  readonly version: string;
  names(): readonly string[];
  symbolics(name: string): readonly Symbolic[];
}

export const onnxCatalog: CatalogSection<OnnxCatalog> = {
  name: "onnx",
  ownSourceMarker: torchCatalog.ownSourceMarker,
  open: (data, source) =>
    openRecord(source === "snapshot" ? validSection("onnx", recordShape(), data) : (data as OnnxRecord)),
};

function recordShape() {
  const flag = z.optional(z.boolean());
  const entry = z.object({ opset: z.number(), function: z.string(), custom: flag, late: flag });
  return z.object({ version: z.string(), symbolics: z.record(z.string(), z.array(entry)) });
}

type OnnxRecord = z.infer<ReturnType<typeof recordShape>>;

function openRecord(record: OnnxRecord): OnnxCatalog {
  const entries = new Map(Object.entries(record.symbolics));
  // Facts are compared by identity, so each is made once.
  const made = new Map<string, readonly Symbolic[]>();
  return {
    version: record.version,
    names: () => [...entries.keys()],
    symbolics: (op) =>
      ensure(made, op, () =>
        (entries.get(op) ?? []).map(({ opset, custom, ...rest }) => {
          return { ...BUILT_IN, ...rest, op, opsets: [opset], layer: custom ? "custom" : "base" };
        }),
      ),
  };
}
