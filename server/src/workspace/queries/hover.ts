import { uniqueBy } from "../../core/collections";
import { isOpTopic, unread, type Unread } from "../../core/fact";
import type { Line, Report } from "../../core/report";
import { covers, type Span } from "../../core/span";
import type { Workspace } from "../workspace";
import { opsOfKey } from "./ops";
import { describeOp } from "./reports";
import { targetAt, type Target } from "./targets";

/** A macro use or a name with many overloads must still fit on a screen. */
const MOST_TABLES = 2;
const MOST_NAMES = 12;

export interface Hover {
  readonly span: Span;
  readonly reports: readonly Report[];
}

export function hoverAt(workspace: Workspace, file: string, offset: number): Hover | undefined {
  const target = targetAt(workspace, file, offset);
  const reports = target ? describeTarget(workspace, target) : [];
  if (target && reports.length > 0) return { span: target.span, reports };
  const missed = workspace.factsIn(file).find(({ topic, fact }) => topic === unread && covers(fact.span, file, offset));
  if (!missed) return undefined;
  const { span, reason } = missed.fact as Unread;
  return { span, reports: [{ title: "OpLens could not read this registration", sections: [{ notes: [reason] }] }] };
}

/** Adds sentences to the end of the last report. */
export function withNotes(reports: readonly Report[], notes: readonly Line[]): readonly Report[] {
  const last = reports.at(-1);
  return last && notes.length > 0 ? reports.with(-1, { ...last, sections: [...last.sections, { notes }] }) : reports;
}

function describeTarget(workspace: Workspace, target: Target): readonly Report[] {
  const subjects = uniqueBy(target.facts, ({ topic, key }) => `${topic.name} ${key}`).slice(0, MOST_TABLES);
  const own = subjects.flatMap(({ topic, fact }) => topic.describe?.(fact, workspace.registry) ?? []);
  const shown =
    own.length > 0
      ? subjects.flatMap(({ topic, key }) => (isOpTopic(topic) ? opsOfKey(workspace, topic, key) : []))
      : target.ops.slice(0, MOST_TABLES);
  const reports = own.length > 0 ? own : shown.flatMap((op) => describeOp(workspace, op, "brief") ?? []);
  const others = target.ops.map((op) => op.name).filter((name) => !shown.some((op) => op.name === name));
  const notes = [...(others.length > 0 ? [alsoHere(others)] : []), ...whyOff(target)];
  const [op] = target.ops;
  if (reports.length === 0 && notes.length > 0 && op) return [{ title: op.name, sections: [{ notes }] }];
  return withNotes(reports, notes);
}

function alsoHere(names: readonly string[]): Line {
  const rest = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "";
  return `Also here: ${names.slice(0, MOST_NAMES).join(", ")}${rest}.`;
}

function whyOff({ facts }: Target): Line[] {
  const condition = facts[0]?.fact.scope.off;
  if (condition === undefined || facts.some(({ fact }) => fact.scope.off === undefined)) return [];
  return [
    [
      { text: "This registration is off:", style: "strong" },
      " nothing decides the macros in ",
      { text: condition, style: "code" },
      ", so they count as undefined. If your build sets them, add them to the defines in oplens.json.",
    ],
  ];
}
