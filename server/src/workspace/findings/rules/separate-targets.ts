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
  /** That of its topic, where it is an op's. */
  roleOf(fact: Fact): OpTopic["role"] | undefined;
}

/**
 * Two files that define the same ops are alternatives where they have one name, or where one is Python that also implements
 * what the other does in C++. One warning stands for all conflicts of the pair.
 */
export function withSeparateTargets(graded: readonly GradedFault[], context: TargetsContext): Finding<FindingCode>[] {
  return [...groupBy(graded, pairOf)].flatMap(([pair, group]) => {
    const findings = group.map(({ finding }) => finding);
    if (pair === undefined) return findings;
    const shared = group.filter(({ fault }) => context.roleOf(fault.at) === "definition").map(({ finding }) => finding);
    const [first] = shared.sort((a, b) => compareSpans(a.span, b.span));
    if (!first?.twin || shared.length === 1) return findings;
    const areAlternatives =
      baseName(first.span.file) === baseName(first.twin.file) ||
      group.some(({ fault }) => context.roleOf(fault.at) === "implementation");
    return areAlternatives ? [warning(first, first.twin, shared.length, context)] : findings;
  });
}

function pairOf({ finding: { span, twin, severity } }: GradedFault): string | undefined {
  if (severity === "hint" || !twin || twin.file === span.file) return undefined;
  const files = [span.file, twin.file].sort();
  const isMixed = files.some(isCpp) && files.some((file) => file.endsWith(".py"));
  return isMixed || baseName(twin.file) === baseName(span.file) ? files.join("\n") : undefined;
}

function warning(
  { span }: Finding,
  twin: Finding["span"],
  count: number,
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
      pair.map((file) => [["targets", below(folder, file)], [patternFor(folder, file)]]),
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
    related: [{ span: twin, message: "The other file." }],
    fixes: () => (pair.every((file) => isWithin(file, folder)) ? [declaring()] : []),
  };
}
