import type { FileAccess } from "../../../core/files";
import type { Finding } from "../../../core/finding";
import type { RuleDescription } from "../../../core/rule";
import { folderOf, isWithin } from "../../files/paths";
import { patternFor } from "../../files/patterns";
import { editingSettings } from "../../settings/settings-file";

export const limit = {
  code: "workspace/limit",
  severity: "warning",
  summary: "A file passes a limit of size, nesting or expansion, and was left out.",
} as const satisfies RuleDescription;

export function limitFinding(
  file: string,
  reason: string,
  settingsFile: string,
  files: FileAccess,
): Finding<typeof limit.code> {
  const folder = folderOf(settingsFile);
  const excluding = () =>
    editingSettings("Exclude this file in oplens.json", settingsFile, files.text(settingsFile), [
      [["exclude", -1], patternFor(folder, file)],
    ]);
  return {
    code: limit.code,
    severity: limit.severity,
    message: `This file was left out, since it passes a limit: ${reason.replace(/\.$/, "")}.`,
    span: { file, start: 0, end: 0 },
    related: [],
    fixes: () => (isWithin(file, folder) ? [excluding()] : []),
  };
}
