import * as vscode from "vscode";
import type { EditorSettings } from "../../server/src/lsp/protocol";

/** Sets it for the folder alone. An empty value is written only where it must hide an inherited one. */
export async function setSetting(
  folder: vscode.WorkspaceFolder,
  key: keyof EditorSettings,
  value: string | readonly string[],
): Promise<void> {
  const settings = vscode.workspace.getConfiguration("oplens", folder);
  const { globalValue, workspaceValue, workspaceFolderValue } = settings.inspect<typeof value>(key) ?? {};
  const inherited = (vscode.workspace.workspaceFile && workspaceValue) ?? globalValue ?? "";
  const isNeeded = value.length > 0 || inherited.length > 0;
  // Even a removal would create the folder's settings file.
  if (!isNeeded && workspaceFolderValue === undefined) return;
  await settings.update(key, isNeeded ? value : undefined, vscode.ConfigurationTarget.WorkspaceFolder);
}
