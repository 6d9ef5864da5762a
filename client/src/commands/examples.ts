import * as vscode from "vscode";
import type { Services } from "./services";

/** Opens a copy, since the walkthrough has the user edit the examples. A copy made earlier keeps its edits. */
export async function openExamples({ context }: Services): Promise<void> {
  const copy = vscode.Uri.file(vscode.Uri.joinPath(context.globalStorageUri, "oplens-examples").fsPath);
  const exists = await vscode.workspace.fs.stat(copy).then(
    () => true,
    () => false,
  );
  if (!exists) await vscode.workspace.fs.copy(vscode.Uri.joinPath(context.extensionUri, "examples"), copy);
  await vscode.commands.executeCommand("vscode.openFolder", copy, { forceNewWindow: Boolean(vscode.workspace.name) });
}
