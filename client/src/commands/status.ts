import { posix } from "node:path";
import * as vscode from "vscode";
import { activeWorkspaceFile, pickFolder, reveal } from "../editor";
import { pickOne } from "../prompts";
import { setSetting } from "../settings";
import { catalogLabel } from "../views/status-item";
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
      { label: "$(library) Catalog", description: catalogLabel(status), command: "selectCatalog" },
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
