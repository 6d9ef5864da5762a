import { groupBy, uniqueBy } from "../../core/collections";
import { UserError } from "../../core/errors";
import type { Framework } from "../../core/framework";
import type { OpCall } from "../../core/answers/op-call";
import type { Detail, Line, Report, Section } from "../../core/report";
import type { Workspace } from "../workspace";
import { membersOf, registrationsOf, requireOps, type OpIdentity } from "./ops";

/** What all the frameworks of its family say about an op, as one report. */
export function describeOp(
  workspace: Workspace,
  op: OpIdentity,
  detail: Detail,
  leading?: Framework,
): Report | undefined {
  const members = membersOf(workspace, op.family).toSorted((a, b) => Number(b === leading) - Number(a === leading));
  const reports = members.flatMap((member) => member.describe?.(op.name, detail, workspace.registry) ?? []);
  const [first] = reports;
  if (!first || reports.length === 1) return first;
  const sections = mergeSections(reports.flatMap((report) => report.sections));
  return {
    title: first.title,
    signature: reports.find((report) => report.signature !== undefined)?.signature,
    // The family's own table has no title, and would seem to be part of a titled one above it.
    sections: sections.map((each, at) => (sections[at - 1]?.title ? { title: op.family.title, ...each } : each)),
  };
}

/** The table of each op that a typed name means. In brief, built-in overloads that the files leave alone are only named. */
export function tablesOf(workspace: Workspace, name: string, detail: Detail = "full"): Report[] {
  const ops = requireOps(workspace, name);
  const inFiles = ops.filter((op) => detail === "full" || registrationsOf(workspace, op).length > 0);
  const shown = inFiles.length > 0 ? inFiles : ops.slice(0, 1);
  const reports = shown.flatMap((op) => describeOp(workspace, op, detail) ?? []);
  if (reports.length === 0)
    throw new UserError(`Nothing is registered for ${name} in the configurations that are read.`);
  const others = ops.filter((op) => !shown.includes(op)).map((op) => op.name);
  const notes = others.length > 0 ? [`Other overloads: ${others.join(", ")}.`] : [];
  return reports.map((report, at) => (at === reports.length - 1 ? withNotes(report, notes) : report));
}

export function withNotes(report: Report, notes: readonly Line[]): Report {
  return notes.length > 0 ? { ...report, sections: [...report.sections, { notes }] } : report;
}

/** A name that is one overload's exact name means that one alone. */
export function resolveCall(workspace: Workspace, name: string, call: OpCall): Report[] {
  const ops = requireOps(workspace, name);
  const exact = ops.filter((op) => op.name === name);
  const reports = (exact.length > 0 ? exact : ops).flatMap((op) =>
    membersOf(workspace, op.family).flatMap((member) => member.resolve?.(op.name, call, workspace.registry) ?? []),
  );
  if (reports.length > 0) return uniqueBy(reports, (report) => JSON.stringify(report));
  throw new UserError(
    call.device === undefined ? `A call of ${name} needs a device.` : `${name} cannot be resolved for such a call.`,
  );
}

export function exampleCallOf(workspace: Workspace, name: string): string {
  const [op] = requireOps(workspace, name);
  return op?.family.exampleCall?.(op.name, workspace.registry) ?? "";
}

export function whatIf(workspace: Workspace, keys: readonly string[], rows: readonly string[] | undefined): Report {
  const report = workspace.frameworks
    .find((framework) => "whatIf" in framework)
    ?.whatIf?.(keys, rows, workspace.registry);
  if (!report) throw new UserError("No framework computes a table from keys alone.");
  return report;
}

function mergeSections(sections: readonly Section[]): Section[] {
  const alike = groupBy(sections, (section) =>
    section.columns ? JSON.stringify([section.title, section.columns]) : section,
  );
  return [...alike.values()].map((group) => ({
    ...group[0],
    rows: group.flatMap((section) => section.rows ?? []),
    notes: group.flatMap((section) => section.notes ?? []),
  }));
}
