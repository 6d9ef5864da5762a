import type { FileAccess } from "../../../core/files";
import type { Finding } from "../../../core/finding";
import { folderOf, isWithin } from "../../files/paths";
import { patternFor } from "../../files/patterns";
import { editingSettings } from "../../settings/settings-file";

export function limitFinding(file: string, limit: string, settingsFile: string, files: FileAccess): Finding {
  const folder = folderOf(settingsFile);
  const excluding = () =>
    editingSettings("Exclude this file in oplens.json", settingsFile, files.text(settingsFile), [
      [["exclude", -1], patternFor(folder, file)],
    ]);
  return {
    code: "workspace/limit",
    severity: "warning",
    message: `This file was left out, since it passes a limit: ${limit.replace(/\.$/, "")}.`,
    span: { file, start: 0, end: 0 },
    related: [],
    fixes: () => (isWithin(file, folder) ? [excluding()] : []),
  };
}
