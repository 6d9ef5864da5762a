import { isBuiltIn, placeOf } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { code, muted, type Detail, type Line, type Phrase, type Section } from "../../../core/report";
import { gatherOp } from "../../torch/model/op";
import { loweringBefore, loweringWithout } from "../dispatch/lowering";
import { servesOpset, translationRows, translationsOf, type TranslationRow } from "../dispatch/translation-table";
import type { Translation } from "../model/facts";
import { TORCHLIB_OPSET } from "../model/opsets";

const REFUSALS: Readonly<Record<NonNullable<Translation["refusal"]>, string>> = {
  packet: "PyTorch raises TypeError for a target without an overload, such as .default.",
  unmatched: "no node has a target without an overload, such as .default.",
  list: "PyTorch 2.14 raises TypeError for a list of functions.",
  ignored: "an export with dynamo=False ignores its custom_translation_table.",
};

/** The op's translations by opset, and what the export does where none serves. */
export function describeTranslations(name: string, detail: Detail, registry: Registry): Section {
  const op = gatherOp(name, registry);
  const all = translationsOf(name, registry);
  const before = loweringBefore(op, registry);
  if (before) return { notes: [`The export ${before.clause}.`, ...unusedNotes(all)] };

  const table = translationTable(all, detail);
  const real = translationRows(all).filter(({ translation, hidden }) => !translation.complex && !hidden);
  if (real.some((row) => servesOpset(row, TORCHLIB_OPSET))) return table;
  const start = real[0]?.first;
  const gap = `${start === undefined ? "The" : `Below opset ${start}, the`} export ${loweringWithout(op, registry).clause}.`;
  return { ...table, notes: [gap, ...(table.notes ?? [])] };
}

/** In brief, a built-in function that is never used gets no row. */
export function translationTable(all: readonly Translation[], detail: Detail): Section {
  const rows = translationRows(all)
    .filter(({ translation, hidden }) => detail === "full" || !hidden || !isBuiltIn(translation))
    .map(translationCells);
  const notes = all.flatMap((each) => (each.refusal ? [[translationPhrase(each), `: ${REFUSALS[each.refusal]}`]] : []));
  return { ...(rows.length > 0 && { columns: ["opsets", "function", "inputs", "from"], rows }), notes };
}

export function translationPhrase(translation: Translation): Phrase {
  return code(translation.function, placeOf(translation));
}

export function sourceOf({ introduced, supplier }: Translation): string {
  return supplier ?? (introduced === undefined ? "custom_translation_table, for that export" : "onnx_impl");
}

function unusedNotes(all: readonly Translation[]): Line[] {
  return all.flatMap((each) => (isBuiltIn(each) ? [] : [[translationPhrase(each), " is never used."]]));
}

function translationCells(row: TranslationRow): Line[] {
  const { translation, hidden } = row;
  const name: Phrase = { ...translationPhrase(translation), style: hidden ? "struck" : "code" };
  return [
    hidden ? [muted("none")] : opsetsOf(row),
    [name],
    translation.complex ? "complex" : "real",
    sourceOf(translation),
  ];
}

function opsetsOf({ first = 0, last }: TranslationRow): string {
  if (first <= TORCHLIB_OPSET) return last === undefined ? "any" : `up to ${last}`;
  return last === undefined ? `${first} and up` : first === last ? `${first}` : `${first}–${last}`;
}
