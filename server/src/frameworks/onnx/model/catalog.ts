import * as z from "zod/mini";
import type { Catalog, CatalogSection, Release } from "../../../core/catalog";
import { ensure } from "../../../core/collections";
import { BUILT_IN } from "../../../core/fact";
import { torchCatalog } from "../../torch/model/catalog";
import type { Symbolic, Translation } from "./facts";

/** The registries of both exporters, with all that PyTorch loads at the first export. */
interface OnnxCatalog extends Catalog {
  names(): readonly string[];
  symbolics(name: string): readonly Symbolic[];
  /** In the order that the exporter tries them. Undefined for a catalog that was recorded without onnxscript. */
  translations(op: string): readonly Translation[] | undefined;
  /** Whether `torch.export` takes the op apart even where it has a translation, as it does `aten::dropout`. */
  alwaysDecomposes(op: string): boolean;
}

export const onnxCatalog: CatalogSection<OnnxCatalog> = {
  name: "onnx",
  releasedWith: torchCatalog.name,
  ownSourceMarker: torchCatalog.ownSourceMarker,
  shape: recordShape,
  open: openRecord,
};

function recordShape() {
  const flag = z.optional(z.boolean());
  const entry = z.object({ opset: z.number(), function: z.string(), custom: flag, late: flag });
  const translation = z.object({ opset: z.number(), function: z.string(), complex: flag, onnxscript: flag });
  return z.object({
    version: z.string(),
    symbolics: z.record(z.string(), z.array(entry)),
    onnxscript: z.optional(z.string()),
    translations: z.optional(z.record(z.string(), z.array(translation))),
    alwaysDecomposed: z.optional(z.array(z.string())),
  });
}

type OnnxRecord = z.infer<ReturnType<typeof recordShape>>;

function openRecord(record: OnnxRecord, release: Release): OnnxCatalog {
  const { translations } = record;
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
    translations: (op) => translations && translationsIn(translations, op),
    alwaysDecomposes: (op) => record.alwaysDecomposed?.includes(op) ?? false,
  };

  function translationsIn(all: NonNullable<typeof translations>, op: string): Translation[] {
    return ((Object.hasOwn(all, op) && all[op]) || []).map(({ opset, onnxscript, ...rest }) => {
      const supplier = onnxscript ? `onnxscript ${record.onnxscript ?? ""}`.trimEnd() : "PyTorch";
      return { ...BUILT_IN, ...rest, op, introduced: opset, supplier };
    });
  }
}
