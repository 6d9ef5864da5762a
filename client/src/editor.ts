import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import { pickOne } from "./prompts";

/** The file in the active editor, if that is a file on disk. */
export function activeFile(): vscode.Uri | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === "file" ? uri : undefined;
}

/** The active file, where it lies in one of the workspace's folders and so says which folder is meant. */
export function activeWorkspaceFile(): vscode.Uri | undefined {
  const uri = activeFile();
  return uri && vscode.workspace.getWorkspaceFolder(uri) ? uri : undefined;
}

/** The folder of the active file, the only folder, or else the user's choice. */
export async function pickFolder(): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error("Open a folder first.");
  const file = activeWorkspaceFile();
  if (file) return vscode.workspace.getWorkspaceFolder(file);
  if (folders.length === 1) return folders[0];
  // VS Code's own list of folders closes when it loses the focus, whatever its options say.
  const items = folders.map((folder) => ({ label: folder.name, description: folder.uri.fsPath, folder }));
  return (await pickOne(items, { placeHolder: "Select a workspace folder", matchOnDescription: true }))?.folder;
}

export function cursorAt({ range: { start } }: Location): vscode.Range {
  return new vscode.Range(start.line, start.character, start.line, start.character);
}

export async function reveal(location: Location, viewColumn?: vscode.ViewColumn): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.parse(location.uri), { selection: cursorAt(location), viewColumn });
}
