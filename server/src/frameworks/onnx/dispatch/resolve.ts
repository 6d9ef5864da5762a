import type { OpCall } from "../../../core/op-call";
import type { Registry } from "../../../core/registry";
import type { Line, Report, Section } from "../../../core/report";
import { doubts, EXPORT_TITLE, functionPhrase, layerOf, SCRIPT_TITLE, sourceOf } from "../editor/describe";
import type { Translation } from "../model/facts";
import { groupFor } from "../model/ops";
import { FIRST_OPSET, LAST_OPSET, PIVOT_OPSET, TARGETS } from "../model/opsets";
import { choose, finalSlots, isBlocked, type ChosenSymbolic, type SymbolicGroup } from "./table";
import { servesOpset, translationRows, translationsOf } from "./translation-table";

export function resolve(op: string, { opset }: OpCall, registry: Registry): Report | undefined {
  if (opset === undefined) return undefined;
  const group = groupFor(op, registry);
  const translations = translationsOf(op, registry);
  // Without translations all overloads give one answer, which is then shown once.
  const title = `${translations.length > 0 ? op : group.name} at opset ${opset}`;
  return { title, sections: [symbolicSteps(group, opset, registry), ...translationSteps(translations, opset)] };
}

function symbolicSteps(group: SymbolicGroup, target: number, registry: Registry): Section {
  const slots = finalSlots(group);
  const choice = choose(slots, target);
  const rows = [...slots]
    .sort(([a], [b]) => (target >= PIVOT_OPSET ? b - a : a - b))
    .map(([opset, symbolic]) => [
      `${opset}`,
      [functionPhrase(symbolic)],
      layerOf(symbolic),
      outcomeAt(opset, target, choice),
    ]);
  const doubted = doubts(group, registry);
  const range = `This exporter supports opsets ${FIRST_OPSET} to ${LAST_OPSET}.`;
  const notes = [
    ...(TARGETS.includes(target) ? [] : [range]),
    ...doubted,
    verdict(group, target, choice, doubted.length > 0),
  ];
  return {
    title: SCRIPT_TITLE,
    ...(rows.length > 0 && { columns: ["registered at", "function", "layer", "outcome"], rows }),
    notes,
  };
}

function outcomeAt(opset: number, target: number, choice: ChosenSymbolic | undefined): Line {
  if (opset === choice?.registeredAt) return [{ text: "chosen", style: "strong" }];
  if (opset > Math.max(target, PIVOT_OPSET)) return `too new for opset ${target}`;
  if (opset < target && target < PIVOT_OPSET) return `too old: below ${PIVOT_OPSET} the search goes upwards`;
  return "a nearer one is chosen";
}

function verdict(group: SymbolicGroup, target: number, choice: ChosenSymbolic | undefined, doubted: boolean): Line {
  if (!choice && doubted) return `No known symbolic serves ${group.name} at opset ${target}.`;
  if (!choice)
    return `The export raises UnsupportedOperatorError: no symbolic serves ${group.name} at opset ${target}.`;
  if (isBlocked(choice.symbolic))
    return `The export raises OnnxExporterError: ${group.name} is blocked at opset ${target}.`;
  return ["The export uses ", functionPhrase(choice.symbolic), `, registered at opset ${choice.registeredAt}.`];
}

function translationSteps(all: readonly Translation[], target: number): Section[] {
  if (all.length === 0) return [];
  const serving = translationRows(all).filter((row) => servesOpset(row, target));
  const notes: Line[] = serving.map(({ translation }) => [
    `${translation.complex ? "Complex" : "Real"} inputs use `,
    functionPhrase(translation),
    ` (${sourceOf(translation)}).`,
  ]);
  if (serving.length === 0) notes.push(`No function in the files serves opset ${target}; onnxscript may have one.`);
  return [{ title: EXPORT_TITLE, notes }];
}
