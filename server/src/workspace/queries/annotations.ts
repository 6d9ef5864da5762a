import { groupBy, unique, uniqueBy } from "../../core/collections";
import { encloses, spanKey, type Span } from "../../core/span";
import { counted } from "../../core/text/wording";
import { isCpp } from "../../syntax/cpp/file-names";
import type { Workspace } from "../workspace";
import { opsOfKey, type OpIdentity, type OpRegistration } from "./ops";
import { registrationsIn } from "./targets";

const MOST_LABELS = 3;

export interface DefinitionAnnotation {
  readonly span: Span;
  /** Several where a macro use or a loop defines them. */
  readonly ops: readonly OpIdentity[];
}

interface MacroUse {
  readonly span: Span;
  /** `12 kernels: half, float, …` */
  readonly summary: string;
  /** One line for each op. */
  readonly details: readonly string[];
}

export function definitionsIn(
  workspace: Workspace,
  file: string,
  wanted: (span: Span) => boolean = () => true,
): DefinitionAnnotation[] {
  const definitions = registrationsIn(workspace, file).filter(
    ({ topic, fact }) => topic.role === "definition" && wanted(fact.span),
  );
  return byPlace(definitions, file).map(({ span, made }) => ({
    span,
    ops: made.flatMap(({ topic, fact }) => opsOfKey(workspace, topic, fact.op)),
  }));
}

/** The macro uses in a span whose own text does not show what they register. */
export function macroUsesIn(workspace: Workspace, within: Span): MacroUse[] {
  if (!isCpp(within.file)) return [];
  const text = workspace.registry.text(within.file) ?? "";
  const inView = registrationsIn(workspace, within.file).filter(
    ({ topic, fact }) => topic.role !== "reference" && within.start <= fact.span.end && fact.span.end <= within.end,
  );
  return byPlace(inView, within.file)
    .filter(({ span, made }) => /^\w+\s*(\(|$)/.test(text.slice(span.start, span.end)) && hidesSomething(made))
    .map(({ span, made }) => ({
      span,
      summary: summarize(made),
      details: [...groupBy(made, ({ fact }) => fact.op)].map(([op, own]) => `${op}: ${own.map(labelOf).join(", ")}`),
    }));
}

/** A header that several files include gives the same registration several times. */
function byPlace(registrations: readonly OpRegistration[], file: string): { span: Span; made: OpRegistration[] }[] {
  const here = registrations.filter(({ fact }) => fact.span.file === file && fact.scope.off === undefined);
  return [...groupBy(here, ({ fact }) => spanKey(fact.span)).values()].flatMap((group) => {
    const made = uniqueBy(group, (each) => `${each.topic.name} ${each.fact.op} ${labelOf(each)}`);
    return group[0] ? [{ span: group[0].fact.span, made }] : [];
  });
}

function hidesSomething(made: readonly OpRegistration[]): boolean {
  return made.length > 1 || made.some(({ fact }) => !fact.nameSpan || !encloses(fact.span, fact.nameSpan));
}

function summarize(made: readonly OpRegistration[]): string {
  const counts = [...groupBy(made, ({ topic }) => topic.noun)].map(([noun, own]) => counted(own.length, noun));
  const ops = unique(made.map(({ fact }) => fact.op));
  const labels = unique(made.filter(({ topic }) => topic.role === "implementation").map(labelOf));
  const names = labels.length === 0 || (labels.length === 1 && ops.length > 1) ? ops : withoutSharedStart(labels);
  const shown = [...names.slice(0, MOST_LABELS), ...(names.length > MOST_LABELS ? ["…"] : [])];
  return `${counts.join(", ")}${ops.length > 1 && names !== ops ? ` for ${ops.length} ops` : ""}: ${shown.join(", ")}`;
}

/** `GPU half` and `GPU float` differ only in their types. */
function withoutSharedStart(labels: readonly string[]): readonly string[] {
  const start = /^\S+ /.exec(labels[0] ?? "")?.[0];
  const shared = start !== undefined && labels.length > 1 && labels.every((label) => label.startsWith(start));
  return shared ? labels.map((label) => label.slice(start.length)) : labels;
}

function labelOf({ topic, fact }: OpRegistration): string {
  return topic.label(fact);
}
