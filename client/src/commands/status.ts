import { posix } from "node:path";
import * as vscode from "vscode";
import type { EditorSettings } from "../../../server/src/lsp/protocol";
import { activeWorkspaceFile, pickFolder, reveal } from "../editor";
import { pickOne } from "../prompts";
import type { Services } from "./services";

export async function showStatusMenu({ server }: Services): Promise<void> {
  const status = await server.request("oplens/status", { uri: activeWorkspaceFile()?.toString() });
  const picked = await pickOne(
    [
      {
        label: "$(settings) Configuration",
        description: status.configuration ?? "all",
        command: "selectConfiguration",
      },
      { label: "$(library) Catalog", description: status.catalog, command: "selectCatalog" },
      { label: "$(question) Unread registrations", description: String(status.unread), command: "showUnread" },
      { label: "$(table) Coverage matrix", command: "showCoverage" },
      { label: "$(output) Log", command: "showLog" },
      { label: "$(debug-restart) Restart the server", command: "restartServer" },
    ],
    { title: "OpLens", placeHolder: status.problem },
  );
  if (picked) await vscode.commands.executeCommand(`oplens.${picked.command}`);
}

export async function selectConfiguration({ server }: Services): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  const status = await server.request("oplens/status", { uri: folder.uri.toString() });
  const picked = await pickOne(
    [
      { label: "All", description: "A conflict counts if one has it, an absence only if all do", value: "" },
      ...status.configurations.map((name) => ({ label: name, value: name })),
    ],
    { title: `Configuration of ${folder.name}`, placeHolder: `Now: ${status.configuration ?? "all"}` },
  );
  if (picked) await setSetting(folder, "configuration", picked.value);
}

export async function selectCatalog({ server }: Services): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  const status = await server.request("oplens/status", { uri: folder.uri.toString() });
  const set = (catalog: string) => () => setSetting(folder, "catalog", catalog);
  const browse = async () => {
    const [file] = (await vscode.window.showOpenDialog({ title: "Select a Snapshot", defaultUri: folder.uri })) ?? [];
    if (file) await useCatalog(folder, file);
  };
  const record = () => vscode.commands.executeCommand("oplens.snapshot");
  const picked = await pickOne(
    [
      { label: "Default", description: "What oplens.json says, or else the bundled one", run: set("") },
      { label: "Bundled", description: "The PyTorch and TensorFlow that ship with OpLens", run: set("bundled") },
      { label: "None", description: "Only what the files register", run: set("none") },
      { label: "A snapshot…", description: "A file recorded from an installation", run: browse },
      ...(vscode.workspace.isTrusted ? [{ label: "A new snapshot…", description: "Record one now", run: record }] : []),
    ],
    { title: `Catalog of ${folder.name}`, placeHolder: `Now: ${status.catalog}` },
  );
  await picked?.run();
}

/** A file in the folder is named relative to it, so that the setting can be shared. */
export async function useCatalog(folder: vscode.WorkspaceFolder, file: vscode.Uri): Promise<void> {
  const isInside = vscode.workspace.getWorkspaceFolder(file)?.index === folder.index;
  await setSetting(folder, "catalog", isInside ? `./${vscode.workspace.asRelativePath(file, false)}` : file.fsPath);
}

export async function showUnread({ server }: Services): Promise<void> {
  const unread = await server.request("oplens/unread", {});
  if (unread.length === 0) {
    void vscode.window.showInformationMessage("OpLens could read every registration that it found.");
    return;
  }
  const picked = await pickOne(
    unread.map(({ location, reason }) => {
      const { base, dir } = posix.parse(vscode.workspace.asRelativePath(vscode.Uri.parse(location.uri)));
      return { label: `${base}:${location.range.start.line + 1}`, description: dir, detail: reason, location };
    }),
    {
      title: "Unread Registrations",
      placeHolder: "OpLens claims nothing that depends on these",
      matchOnDescription: true,
      matchOnDetail: true,
    },
  );
  if (picked) await reveal(picked.location);
}

async function setSetting(folder: vscode.WorkspaceFolder, key: keyof EditorSettings, value: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration("oplens", folder);
  const inherited = settings.inspect(key);
  const isNeeded =
    value !== "" || Boolean(inherited?.globalValue ?? (vscode.workspace.workspaceFile && inherited?.workspaceValue));
  await settings.update(key, isNeeded ? value : undefined, vscode.ConfigurationTarget.WorkspaceFolder);
}
