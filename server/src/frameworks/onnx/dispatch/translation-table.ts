import { groupBy, unique } from "../../../core/collections";
import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { isShipped } from "../../torch/model/op";
import { splitOpName, withoutOverload } from "../../torch/model/op-name";
import { onnxCatalog } from "../model/catalog";
import { translations, type Translation } from "../model/facts";
import { TORCHLIB_OPSET } from "../model/opsets";

const EXPORTER_MODULE = "/torch/onnx/_internal/exporter/_torchlib/";

/** A function of the torch.export exporter, with the opsets at which it is among the candidates. */
export interface TranslationRow {
  readonly translation: Translation;
  /** Both are absent for an entry of a `custom_translation_table`; `last` also for the newest of the others. */
  readonly first?: number;
  readonly last?: number;
  /** It is used at no opset: a newer function, or an earlier one of the same opset and kind of input, always wins. */
  readonly hidden?: boolean;
}

/** A target is an overload, spelled as in Python. The name without one is a packet's. */
export function targetOf(op: string): string {
  return splitOpName(op).overload ? op : `${op}.default`;
}

/** Those of the files come first, since PyTorch loads its own and onnxscript's only at the first export. */
export function translationsOf(op: string, registry: Registry): Translation[] {
  const written = [targetOf(op), withoutOverload(op)].flatMap((key) => registry.get(translations, key));
  const isRestated = (recorded: Translation) =>
    recorded.supplier === "PyTorch" &&
    written.some((own) => own.function === recorded.function && own.span.file.includes(EXPORTER_MODULE));
  const all = [
    ...written,
    ...(registry.catalog(onnxCatalog)?.translations(op) ?? []).filter((each) => !isRestated(each)),
  ];
  // A test's `onnx_impl` counts only where nothing else serves the op.
  return all.some(isShipped) ? all.filter((each) => isShipped(each) || each.introduced === undefined) : all;
}

/** In the order that the exporter tries them. Only the highest `opset_introduced` not above the export's is kept. */
export function translationRows(all: readonly Translation[]): TranslationRow[] {
  const accepted = all.filter(({ refusal }) => refusal === undefined);
  const byOpset = groupBy(accepted, ({ introduced }) => introduced);
  const opsets = unique(accepted.flatMap(({ introduced }) => introduced ?? [])).sort((a, b) => a - b);
  const registered = opsets.flatMap((first, index) => {
    const next = opsets[index + 1];
    const peers = byOpset.get(first) ?? [];
    return peers.map((translation) => {
      const isFirst = peers.find(({ complex }) => !complex === !translation.complex) === translation;
      const hidden = !isFirst || (next !== undefined && next <= TORCHLIB_OPSET);
      return { translation, first, last: next === undefined ? undefined : next - 1, hidden };
    });
  });
  return [...(byOpset.get(undefined) ?? []).map((translation) => ({ translation })), ...registered];
}

/** Below opset 18 the exporter translates at 18, and then tries to convert the model down. */
export function servesOpset({ first, last, hidden }: TranslationRow, target: number): boolean {
  const opset = Math.max(target, TORCHLIB_OPSET);
  return !hidden && (first ?? opset) <= opset && opset <= (last ?? opset);
}

/** The function that an export can use for real inputs: one of the files if there is one, and else the oldest. */
export function mainTranslation(op: string, registry: Registry): Translation | undefined {
  const usable = translationRows(translationsOf(op, registry))
    .filter(({ hidden, translation }) => !hidden && !translation.complex)
    .map(({ translation }) => translation);
  return usable.find((each) => !isBuiltIn(each)) ?? usable[0];
}
