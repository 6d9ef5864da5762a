import type { Finding } from "../../../core/finding";
import type { RuleDescription } from "../../../core/rule";
import { baseName } from "../../files/paths";
import type { DatabaseProblem } from "../../settings/settings";

export const brokenCompileCommands = {
  code: "workspace/broken-compile-commands",
  severity: "warning",
  summary: "The compilation database cannot be used in full, so files were read without some of their flags.",
} as const satisfies RuleDescription;

export function databaseFinding({ database, message }: DatabaseProblem): Finding<typeof brokenCompileCommands.code> {
  const cause = message.replace(database, () => baseName(database));
  return {
    code: brokenCompileCommands.code,
    severity: brokenCompileCommands.severity,
    message: `${cause}. Files are read without those flags. Build again, or set "compileCommands" to false in oplens.json.`,
    span: { file: database, start: 0, end: 0 },
    related: [],
  };
}
