import * as z from "zod/mini";
import type { Catalog, CatalogSection, Release } from "../../../core/catalog";
import { ensure } from "../../../core/collections";
import { BUILT_IN } from "../../../core/fact";
import { torchCatalog } from "../../torch/model/catalog";
import type { Symbolic } from "./facts";

/** The TorchScript exporter's registry, with all of its opset modules loaded. */
interface OnnxCatalog extends Catalog {
  names(): readonly string[];
  symbolics(name: string): readonly Symbolic[];
}

export const onnxCatalog: CatalogSection<OnnxCatalog> = {
  name: "onnx",
  ownSourceMarker: torchCatalog.ownSourceMarker,
  shape: recordShape,
  open: openRecord,
};

function recordShape() {
  const flag = z.optional(z.boolean());
  const entry = z.object({ opset: z.number(), function: z.string(), custom: flag, late: flag });
  return z.object({ version: z.string(), symbolics: z.record(z.string(), z.array(entry)) });
}

type OnnxRecord = z.infer<ReturnType<typeof recordShape>>;

function openRecord(record: OnnxRecord, release: Release): OnnxCatalog {
  const entries = new Map(Object.entries(record.symbolics));
  // Facts are compared by identity, so each is made once.
  const made = new Map<string, readonly Symbolic[]>();
  return {
    release,
    names: () => [...entries.keys()],
    symbolics: (op) =>
      ensure(made, op, () =>
        (entries.get(op) ?? []).map(({ opset, custom, ...rest }) => {
          return { ...BUILT_IN, ...rest, op, opsets: [opset], layer: custom ? "custom" : "base" };
        }),
      ),
  };
}
