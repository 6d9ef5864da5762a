import { groupBy, unique } from "../../../core/collections";
import type { Registry } from "../../../core/registry";
import { splitOpName, withoutOverload } from "../../torch/model/op-name";
import { translations, type Translation } from "../model/facts";

/** A function of the torch.export exporter, with the opsets at which it is among the candidates. */
export interface TranslationRow {
  readonly translation: Translation;
  /** Both are absent for an entry of a `custom_translation_table`; `last` also for the newest `onnx_impl`. */
  readonly first?: number;
  readonly last?: number;
  /** An earlier function of the same opset and kind of input always wins. */
  readonly hidden?: boolean;
}

/** A target is an overload, spelled as in Python. The name without one is a packet's. */
export function targetOf(op: string): string {
  return splitOpName(op).overload ? op : `${op}.default`;
}

export function translationsOf(op: string, registry: Registry): Translation[] {
  return [targetOf(op), withoutOverload(op)].flatMap((key) => registry.get(translations, key));
}

/** In the order that the exporter tries them. Only the highest `opset_introduced` not above the export's is kept. */
export function translationRows(all: readonly Translation[]): TranslationRow[] {
  const byOpset = groupBy(all, ({ introduced }) => introduced);
  const accepted = all.filter(({ refusal }) => refusal === undefined);
  const opsets = unique(accepted.flatMap(({ introduced }) => introduced ?? [])).sort((a, b) => a - b);
  const builtIn = opsets.flatMap((first, index) => {
    const next = opsets[index + 1];
    const peers = (byOpset.get(first) ?? []).filter(({ refusal }) => refusal === undefined);
    return peers.map((translation) => {
      const hidden = peers.find(({ complex }) => !complex === !translation.complex) !== translation;
      return { translation, first, last: next === undefined ? undefined : next - 1, hidden };
    });
  });
  const custom = accepted.filter(({ introduced }) => introduced === undefined);
  return [...custom.map((translation) => ({ translation })), ...builtIn];
}

export function servesOpset({ first, last, hidden }: TranslationRow, opset: number): boolean {
  return !hidden && (first ?? opset) <= opset && opset <= (last ?? opset);
}
