import type { OpCall } from "../../../core/answers/op-call";
import type { Registry } from "../../../core/registry";
import { phrasesOf, type Line, type Report, type Section } from "../../../core/report";
import { gatherOp } from "../../torch/model/op";
import { fakeOf } from "../../torch/readiness/tracing";
import { doubts, functionPhrase, layerOf, titledSections } from "../editor/describe";
import { sourceOf, translationPhrase, translationTable } from "../editor/translations";
import { exporterLabel, exportersIn } from "../model/exporters";
import { groupFor } from "../model/ops";
import { FIRST_OPSET, LAST_OPSET, PIVOT_OPSET, TARGETS, TORCHLIB_OPSET } from "../model/opsets";
import { isPyTorchs, loweringBefore, loweringWithout, type Lowering } from "./lowering";
import { choose, finalSlots, isBlocked, type ChosenSymbolic, type SymbolicGroup } from "./table";
import { servesOpset, translationRows, translationsOf } from "./translation-table";

/** What one exporter does with the op. */
interface Answer {
  /** Follows the exporter's name. */
  readonly verdict: Line;
  readonly details: Section;
}

/** Each exporter's verdict, the default one's first, and then the functions that each chose among. */
export function resolve(op: string, { opset }: OpCall, registry: Registry): Report | undefined {
  if (opset === undefined) return undefined;
  const answers = {
    dynamo: translationAnswer(op, opset, registry),
    torchscript: symbolicAnswer(groupFor(op, registry), opset, registry),
  };
  const verdicts = exportersIn(registry).map((exporter) => [
    `The ${exporterLabel(exporter, registry)} `,
    ...phrasesOf(answers[exporter].verdict),
  ]);
  const details = titledSections(
    { dynamo: answers.dynamo.details, torchscript: answers.torchscript.details },
    registry,
  );
  return {
    title: `${op} at opset ${opset}`,
    sections: [{ notes: verdicts }, ...details.filter(({ rows = [], notes = [] }) => rows.length + notes.length > 0)],
  };
}

function translationAnswer(name: string, target: number, registry: Registry): Answer {
  const op = gatherOp(name, registry);
  const before = loweringBefore(op, registry);
  if (before) return { verdict: verdictFor(before), details: {} };

  const all = translationsOf(name, registry);
  const serving = translationRows(all).flatMap((row) => (servesOpset(row, target) ? [row.translation] : []));
  const chosen = serving.find(({ complex }) => !complex);
  const table = translationTable(all, "brief");
  const ignoresSymbolic = !chosen && !isPyTorchs(op) && groupFor(name, registry).symbolics.length > 0;
  const lacksFake = op.definition && !isPyTorchs(op) && fakeOf(op, registry) === undefined;
  const notes = [
    ...(table.notes ?? []),
    ...(chosen && target < TORCHLIB_OPSET
      ? [`It translates at opset ${TORCHLIB_OPSET} and converts the model down, or leaves it there if that fails.`]
      : []),
    ...(ignoresSymbolic ? ["It ignores symbolics. Pass dynamo=False, or a custom_translation_table."] : []),
  ];
  const verdict: Line = chosen
    ? ["uses ", translationPhrase(chosen), `, from ${sourceOf(chosen)}.`]
    : verdictFor(loweringWithout(op, registry));
  return {
    verdict: lacksFake
      ? [...phrasesOf(verdict), " But first it needs a fake to trace the op, and the files have none."]
      : verdict,
    details: { ...table, notes },
  };
}

function verdictFor({ how, clause }: Lowering): string {
  return `${clause}.${how === "decomposes" ? " The ops that this gives need translations in turn." : ""}`;
}

function symbolicAnswer(group: SymbolicGroup, target: number, registry: Registry): Answer {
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
  const notes = [...(TARGETS.includes(target) ? [] : [range]), ...doubted];
  return {
    verdict: symbolicVerdict(group, target, choice, doubted.length > 0),
    details: { ...(rows.length > 0 && { columns: ["registered at", "function", "layer", "outcome"], rows }), notes },
  };
}

function outcomeAt(opset: number, target: number, choice: ChosenSymbolic | undefined): Line {
  if (opset === choice?.registeredAt) return [{ text: "chosen", style: "strong" }];
  if (opset > Math.max(target, PIVOT_OPSET)) return `too new for opset ${target}`;
  if (opset < target && target < PIVOT_OPSET) return `too old: below ${PIVOT_OPSET} the search goes upwards`;
  return "a nearer one is chosen";
}

function symbolicVerdict(
  { name }: SymbolicGroup,
  target: number,
  choice: ChosenSymbolic | undefined,
  doubted: boolean,
): Line {
  if (!choice && doubted) return `has no known symbolic for ${name} at opset ${target}.`;
  if (!choice) return `raises UnsupportedOperatorError: no symbolic serves ${name} at opset ${target}.`;
  if (isBlocked(choice.symbolic)) return `raises OnnxExporterError: ${name} is blocked at opset ${target}.`;
  return ["uses ", functionPhrase(choice.symbolic), `, registered at opset ${choice.registeredAt}.`];
}
