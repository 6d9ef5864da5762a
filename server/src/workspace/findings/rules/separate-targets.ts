import { groupBy } from "../../../core/collections";
import type { Fact } from "../../../core/fact";
import type { FileAccess } from "../../../core/files";
import type { Finding } from "../../../core/finding";
import type { RuleDescription } from "../../../core/rule";
import { compareSpans } from "../../../core/span";
import type { FindingCode } from "../codes";
import type { GradedFault } from "../rule-runner";
import { baseName, below, folderOf, isWithin } from "../../files/paths";
import { patternFor } from "../../files/patterns";
import { editingSettings } from "../../settings/settings-file";

export const separateTargets = {
  code: "workspace/separate-targets",
  severity: "warning",
  summary: "Two files of one name define the same ops, and are probably never linked together.",
} as const satisfies RuleDescription;

interface TargetsContext {
  readonly settingsFile: string;
  readonly files: FileAccess;
  isDefinition(fact: Fact): boolean;
}

/** Files of one name that define the same ops are alternatives: one warning stands for all conflicts of the pair. */
export function withSeparateTargets(graded: readonly GradedFault[], context: TargetsContext): Finding<FindingCode>[] {
  return [...groupBy(graded, namesakes)].flatMap(([pair, group]) => {
    const findings = group.map(({ finding }) => finding);
    if (pair === undefined) return findings;
    const shared = group.filter(({ fault }) => context.isDefinition(fault.at)).map(({ finding }) => finding);
    const [first] = shared.sort((a, b) => compareSpans(a.span, b.span));
    return first?.twin && shared.length > 1 ? [warning(first, first.twin, shared.length, context)] : findings;
  });
}

function namesakes({ finding: { span, twin, severity } }: GradedFault): string | undefined {
  const isPair = severity !== "hint" && twin && twin.file !== span.file && baseName(twin.file) === baseName(span.file);
  return isPair ? [span.file, twin.file].sort().join("\n") : undefined;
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
      `Two files named ${baseName(span.file)} define ${count} of the same ops. They are probably never linked ` +
      'together. If so, list them under "targets" in oplens.json.',
    span,
    twin,
    related: [{ span: twin, message: "The other file." }],
    fixes: () => (pair.every((file) => isWithin(file, folder)) ? [declaring()] : []),
  };
}
