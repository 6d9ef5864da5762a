import { isBuiltIn, placeOf, unread } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { code, muted, type Detail, type Line, type Phrase, type Report, type Section } from "../../../core/report";
import { counted } from "../../../core/text/wording";
import { schemaOf } from "../../torch/model/known-ops";
import { isShipped } from "../../torch/model/op";
import { withoutOverload } from "../../torch/model/op-name";
import { onnxCatalog } from "../model/catalog";
import { exporterLabel, exportersIn, type Exporter } from "../model/exporters";
import { symbolics, unreadKey, type Symbolic } from "../model/facts";
import { groupFor } from "../model/ops";
import { opsetRanges, opsetsLabel, TARGETS } from "../model/opsets";
import { choose, finalSlots, isBlocked, servedTargets, targetsServedBy, unregistrationOf } from "../dispatch/table";
import type { ChosenSymbolic, SymbolicsByOpset, SymbolicGroup } from "../dispatch/table";
import { mainTranslation, translationsOf } from "../dispatch/translation-table";
import { describeTranslations } from "./translations";

const MAX_BRIEF_NOTES = 4;

/** A section for each exporter, the default first. Nothing for an op that has a function for neither. */
export function describe(op: string, detail: Detail, registry: Registry): Report | undefined {
  const torchscript = describeSymbolics(op, detail, registry);
  const isTranslated = translationsOf(op, registry).length > 0;
  if (!torchscript && !isTranslated) return undefined;
  // A name that only the TorchScript exporter has, such as `prim::Loop`, is never a node of the other's graph.
  const dynamo = isTranslated || schemaOf(op, registry) ? describeTranslations(op, detail, registry) : undefined;
  return { title: op, sections: titledSections({ dynamo, torchscript }, registry) };
}

export function titledSections(byExporter: Record<Exporter, Section | undefined>, registry: Registry): Section[] {
  return exportersIn(registry).flatMap((exporter) => {
    const section = byExporter[exporter];
    return section ? [{ ...section, title: `ONNX, ${exporterLabel(exporter, registry)}` }] : [];
  });
}

/** `ONNX 9–20`, where the files give the op a function. */
export function summarize(op: string, registry: Registry): string[] {
  const own = servedTargets(finalSlots(groupFor(op, registry))).filter(({ symbolic }) => !isBuiltIn(symbolic));
  if (own.length > 0) return [`ONNX ${opsetRanges(own.map(({ target }) => target))}`];
  const translation = mainTranslation(op, registry);
  return translation && !isBuiltIn(translation) ? ["ONNX"] : [];
}

export function functionPhrase(symbolic: Symbolic): Phrase {
  return code(symbolic.function, placeOf(symbolic));
}

export function layerOf(symbolic: Symbolic): string {
  return isBuiltIn(symbolic) && symbolic.layer === "base" ? "built-in" : symbolic.layer;
}

/** Why the table may be incomplete. */
export function doubts(group: SymbolicGroup, registry: Registry): string[] {
  // A function that takes any name and that nothing calls would otherwise cast doubt on every op.
  const unnamed = registry.get(unread, unreadKey()).filter(({ scope }) => scope.body === undefined);
  const count = [...registry.get(unread, unreadKey(group.name)), ...unnamed].filter(isShipped).length;
  const lacksCatalog = !registry.catalog(onnxCatalog) && !registry.isOwnSource(onnxCatalog);
  return [
    ...(count > 0 ? [`${counted(count, "registration")} that may concern it could not be read.`] : []),
    ...(lacksCatalog && /^(aten|prim|quantized)::/.test(group.name)
      ? ["PyTorch's own symbolics are in no catalog in use."]
      : []),
  ];
}

function describeSymbolics(op: string, detail: Detail, registry: Registry): Section | undefined {
  const group = groupFor(op, registry);
  const misnamed = group.name === withoutOverload(op) ? [] : registry.get(symbolics, withoutOverload(op));
  if (group.symbolics.length + misnamed.length === 0) return undefined;

  const slots = finalSlots(group);
  const unused = group.symbolics.flatMap((symbolic) => unusedNote(symbolic, slots, group));
  const shown = detail === "brief" ? unused.slice(0, MAX_BRIEF_NOTES) : unused;
  const notes: Line[] = [
    ...(group.name === withoutOverload(op) ? [] : [`The exporter looks this op up as ${group.name}.`]),
    ...misnamed.map((symbolic) => [
      functionPhrase(symbolic),
      ` is registered as ${symbolic.op}, which is not looked up.`,
    ]),
    ...(group.name.endsWith("::*") ? ["There are no wildcards: no node has this name."] : []),
    ...shown,
    ...(shown.length < unused.length ? [`${unused.length - shown.length} more are not used.`] : []),
    ...doubts(group, registry),
  ];
  return { columns: ["opsets", "function", "registered at", "layer"], rows: rowsOf(slots), notes };
}

function rowsOf(slots: SymbolicsByOpset): Line[][] {
  const runs: { targets: number[]; choices: ChosenSymbolic[] }[] = [];
  for (const target of TARGETS) {
    const choice = choose(slots, target);
    let run = runs.at(-1);
    if (!run || run.choices[0]?.symbolic !== choice?.symbolic) runs.push((run = { targets: [], choices: [] }));
    run.targets.push(target);
    if (choice) run.choices.push(choice);
  }
  return runs.map(({ targets, choices }) => {
    const symbolic = choices[0]?.symbolic;
    if (!symbolic) return [opsetRanges(targets), [muted("none: the export raises")], "", ""];
    const blocked = muted("blocked: the export raises", placeOf(symbolic));
    const registeredAt = opsetRanges(choices.map((choice) => choice.registeredAt));
    return [
      opsetRanges(targets),
      [isBlocked(symbolic) ? blocked : functionPhrase(symbolic)],
      registeredAt,
      layerOf(symbolic),
    ];
  });
}

function unusedNote(symbolic: Symbolic, slots: SymbolicsByOpset, group: SymbolicGroup): Line[] {
  if (targetsServedBy(symbolic, slots).length > 0) return [];
  const name: Phrase = { ...functionPhrase(symbolic), style: isShipped(symbolic) ? "struck" : "code" };
  return [[name, ` (${layerOf(symbolic)}, ${opsetsLabel(symbolic.opsets)}) `, ...whyUnused(symbolic, slots, group)]];
}

function whyUnused(symbolic: Symbolic, slots: SymbolicsByOpset, group: SymbolicGroup): (string | Phrase)[] {
  const [opset = 0] = symbolic.opsets;
  const removal = unregistrationOf(symbolic, opset, group);
  const holder = slots.get(opset);
  if (removal) return ["is ", { text: "unregistered", link: removal.span }, " again."];
  if (holder === symbolic) return ["is the nearest function for no opset."];
  if (!holder || isShipped(holder) > isShipped(symbolic)) return [`is registered only by this ${symbolic.scope.role}.`];
  if (holder.layer !== symbolic.layer) return ["is hidden by ", functionPhrase(holder), "."];
  if (holder.late)
    return ["is replaced when PyTorch loads its own at the first export, unless that was imported before."];
  return ["is replaced by ", functionPhrase(holder), "."];
}
