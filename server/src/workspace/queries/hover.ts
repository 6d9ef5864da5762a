import { uniqueBy } from "../../core/collections";
import { unread, type Unread } from "../../core/fact";
import { code, type Line, type Report } from "../../core/report";
import { covers, type Span } from "../../core/span";
import type { Workspace } from "../workspace";
import { readinessLine } from "./readiness";
import { describeOp, withNotes } from "./reports";
import { targetAt, type CursorTarget } from "./targets";

const MOST_NAMES = 12;

interface Hover {
  readonly span: Span;
  readonly report: Report;
}

export function hoverAt(workspace: Workspace, file: string, offset: number): Hover | undefined {
  const target = targetAt(workspace, file, offset);
  const report = target && describeTarget(workspace, target);
  if (report) return { span: target.span, report };
  const missed = workspace.factsIn(file).find(({ topic, fact }) => topic === unread && covers(fact.span, file, offset));
  if (!missed) return undefined;
  const { span, reason } = missed.fact as Unread;
  return { span, report: { title: "OpLens could not read this registration", sections: [{ notes: [reason] }] } };
}

/** One table only: a macro use, or a name with many overloads, must still fit on a screen. */
function describeTarget(workspace: Workspace, target: CursorTarget): Report | undefined {
  const [op, ...others] = target.ops;
  const own = uniqueBy(target.facts, ({ topic }) => topic).flatMap(
    ({ topic, fact }) => topic.describe?.(fact, workspace.registry) ?? [],
  );
  // On an ONNX symbolic, the opsets matter more than the dispatch table.
  const leading = workspace.frameworks.find(({ topics }) =>
    target.facts.some(({ topic }) => topics.some((own) => own === topic)),
  );
  const report = own[0] ?? (op && describeOp(workspace, op, "brief", leading));
  const notes = [...(others.length > 0 ? [alsoHere(others.map(({ name }) => name))] : []), ...whyOff(target)];
  // Above the table, whose end an editor hides behind a scroll bar.
  const readiness = op && !own[0] && (leading ?? op.family) === op.family ? readinessLine(workspace, op) : [];
  if (report) return withNotes({ ...report, sections: [{ notes: readiness }, ...report.sections] }, notes);
  return op && notes.length > 0 ? { title: op.name, sections: [{ notes }] } : undefined;
}

function alsoHere(names: readonly string[]): Line {
  const rest = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "";
  return `Also here: ${names.slice(0, MOST_NAMES).join(", ")}${rest}.`;
}

function whyOff({ facts }: CursorTarget): Line[] {
  const condition = facts[0]?.fact.scope.off;
  if (condition === undefined || facts.some(({ fact }) => fact.scope.off === undefined)) return [];
  return [
    [
      { text: "This registration is off:", style: "strong" },
      " nothing decides the macros in ",
      code(condition),
      ", so they count as undefined. If your build sets them, add them to the defines in oplens.json.",
    ],
  ];
}
