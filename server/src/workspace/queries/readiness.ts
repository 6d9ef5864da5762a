import type { OpFact } from "../../core/fact";
import { NEEDS, type Readiness, type Verdicts } from "../../core/answers/readiness";
import type { Line } from "../../core/report";
import type { Workspace } from "../workspace";
import { families, listOps, membersOf, registrationsOf, type OpIdentity } from "./ops";

/** One table for each family whose files define ops. Ops that only tests define are left out, unless there are no others. */
export function readinessOf(workspace: Workspace): Readiness[] {
  return families(workspace).flatMap((family) => {
    const defined = listOps(workspace, [family]).flatMap((op) => {
      const definition = definitionOf(workspace, op);
      return definition && !definition.scope.isContext ? [{ op, definition }] : [];
    });
    const shipped = defined.filter(({ definition }) => definition.scope.role !== "test");
    const rows = (shipped.length > 0 ? shipped : defined).map(({ op, definition }) => ({
      op: op.name,
      definition: definition.span,
      verdicts: verdictsOn(workspace, op),
    }));
    const needs = NEEDS.filter((need) => rows.some(({ verdicts }) => verdicts[need]));
    return needs.length > 0 ? [{ family: family.id, title: family.title, needs, rows }] : [];
  });
}

/** `Readiness: compile ok · backward fails`. Nothing for an op that the files do not define, or of which nothing is known. */
export function readinessLine(workspace: Workspace, op: OpIdentity): Line[] {
  const verdicts = definitionOf(workspace, op) ? verdictsOn(workspace, op) : {};
  const known = NEEDS.flatMap((need) => {
    const { state = "unknown", link } = verdicts[need] ?? {};
    if (state === "unknown" || state === "not-needed") return [];
    return [[`${need} `, state === "ok" ? state : { text: state, style: "strong" as const, link }]];
  });
  return known.length > 0
    ? [["Readiness: ", ...known.flatMap((parts, at) => (at > 0 ? [" · ", ...parts] : parts))]]
    : [];
}

function verdictsOn(workspace: Workspace, op: OpIdentity): Verdicts {
  const parts = membersOf(workspace, op.family).map((member) => member.readiness?.(op.name, workspace.registry));
  return parts.reduce<Verdicts>((all, part) => ({ ...all, ...part }), {});
}

function definitionOf(workspace: Workspace, op: OpIdentity): OpFact | undefined {
  const all = registrationsOf(workspace, op).filter(({ topic }) => topic.role === "definition");
  return (all.find(({ fact }) => fact.scope.role === "main") ?? all[0])?.fact;
}
