import { groupBy } from "../../../core/collections";
import type { Fact, OpTopic } from "../../../core/fact";
import type { FileAccess } from "../../../core/files";
import type { Finding } from "../../../core/finding";
import type { RuleDescription } from "../../../core/rule";
import { compareSpans } from "../../../core/span";
import { isCpp } from "../../../syntax/cpp/file-names";
import type { FindingCode } from "../codes";
import type { GradedFault } from "../rule-runner";
import { baseName, below, folderOf, isWithin } from "../../files/paths";
import { patternFor } from "../../files/patterns";
import { editingSettings } from "../../settings/settings-file";

export const separateTargets = {
  code: "workspace/separate-targets",
  severity: "warning",
  summary: "Two files define the same ops, and are probably never loaded together.",
} as const satisfies RuleDescription;

interface TargetsContext {
  readonly settingsFile: string;
  readonly files: FileAccess;
  /** Whether the fact defines an op, implements one or refers to one. */
  roleOf(fact: Fact): OpTopic["role"] | undefined;
}

/** One or two repeated definitions may be a slip. So many are a second implementation. */
const MANY_DEFINITIONS = 12;

interface Alternatives {
  readonly span: Finding["span"];
  readonly twin: Finding["span"];
  readonly sharedOps: number;
  /** For each of the two files, those that are loaded with it. */
  readonly targets: ReadonlyMap<string, Set<string>>;
}

/** One warning stands for all conflicts between two files that are alternatives. */
export function withSeparateTargets(graded: readonly GradedFault[], context: TargetsContext): Finding<FindingCode>[] {
  const found = [...groupBy(graded, pairOf)].flatMap(([pair, group]) => (pair && alternativesIn(group, context)) || []);
  const others = graded.filter((each) => !pairOf(each) || !found.some((pair) => absorbs(pair, each.finding)));
  return [...found.map((pair) => warning(pair, context)), ...others.map(({ finding }) => finding)];
}

/**
 * Two files that define several of the same ops are alternatives where they have one name, where they share a dozen, or where
 * one is Python that also implements what the other does in C++.
 */
function alternativesIn(conflicts: readonly GradedFault[], context: TargetsContext): Alternatives | undefined {
  const ofRole = (role: OpTopic["role"]) => conflicts.filter(({ fault }) => context.roleOf(fault.at) === role);
  const shared = conflicts.length > 1 ? ofRole("definition").map(({ finding }) => finding) : [];
  const { span, twin } = shared.sort((a, b) => compareSpans(a.span, b.span))[0] ?? {};
  if (!span || !twin || shared.length === 1) return undefined;
  const files = [twin.file, span.file];
  const isStandIn =
    files.some(isCpp) && files.some((file) => file.endsWith(".py")) && ofRole("implementation").length > 0;
  if (baseName(span.file) !== baseName(twin.file) && shared.length < MANY_DEFINITIONS && !isStandIn) return undefined;
  return { span, twin, sharedOps: shared.length, targets: new Map(files.map((file) => [file, new Set([file])])) };
}

/** Whether the pair's warning stands for a conflict: one between the two, or between one and a file in the other's own folder. */
function absorbs({ targets }: Alternatives, { span, twin }: Finding): boolean {
  const parties = [span.file, twin?.file ?? span.file];
  for (const [file, target] of targets) {
    const [rival = ""] = [...targets.keys()].filter((each) => each !== file);
    const party = parties.includes(rival) ? parties.find((each) => each !== rival) : undefined;
    const folder = folderOf(file);
    if (party !== file && !(party && isWithin(party, folder) && !isWithin(rival, folder))) continue;
    target.add(party);
    return true;
  }
  return false;
}

function pairOf({ finding: { span, twin, severity } }: GradedFault): string | undefined {
  return severity !== "hint" && twin && twin.file !== span.file ? [span.file, twin.file].sort().join("\n") : undefined;
}

function warning(
  { span, twin, sharedOps: count, targets }: Alternatives,
  context: TargetsContext,
): Finding<FindingCode> {
  const { settingsFile, files } = context;
  const folder = folderOf(settingsFile);
  const pair = [twin.file, span.file];
  const [other, own] = pair.map(baseName);
  const declaring = () =>
    editingSettings(
      "Declare the two files as separate targets in oplens.json",
      settingsFile,
      files.text(settingsFile),
      [...targets].map(([file, target]) => [
        ["targets", below(folder, file)],
        [...target].map((each) => patternFor(folder, each)),
      ]),
    );
  return {
    code: separateTargets.code,
    severity: separateTargets.severity,
    message:
      (own === other
        ? `Two files named ${own} define ${count} of the same ops. They are probably never linked`
        : `${own} and ${other} define ${count} of the same ops. They are probably never loaded`) +
      ' together. If so, list them under "targets" in oplens.json.',
    span,
    twin,
    related: [
      { span: twin, message: "The other file." },
      ...[...targets].flatMap(([file, target]) =>
        [...target].slice(1).map((each) => ({
          span: { file: each, start: 0, end: 0 },
          message: `This file has such conflicts too, and is taken to load with ${baseName(file)}.`,
        })),
      ),
    ],
    fixes: () => (pair.every((file) => isWithin(file, folder)) ? [declaring()] : []),
  };
}
