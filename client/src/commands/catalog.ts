import * as vscode from "vscode";
import type { Status } from "../../../server/src/lsp/protocol";
import { pickFolder } from "../editor";
import { pickOne, pickSeveral } from "../prompts";
import { setSetting } from "../settings";
import { catalogLabel } from "../views/status-item";
import type { Services } from "./services";

type Choice = vscode.QuickPickItem & { readonly run?: () => Thenable<unknown> };

export async function selectCatalog({ server }: Services): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  const status = await server.request("oplens/status", { uri: folder.uri.toString() });
  const set = (catalog: string) => () => setCatalog(folder, catalog, []);
  const browse = async () => {
    const [file] = (await vscode.window.showOpenDialog({ title: "Select a Snapshot", defaultUri: folder.uri })) ?? [];
    if (file) await useCatalog(folder, file);
  };
  const record = () => vscode.commands.executeCommand("oplens.snapshot");
  const picked = await pickOne<Choice>(
    [
      { label: "Default", description: "What oplens.json or a pin says, or else the newest release", run: set("") },
      { label: "Bundled", description: "The pinned or newest release, and no snapshot", run: set("bundled") },
      { label: "None", description: "Only what the files register", run: set("none") },
      { label: "A snapshot…", description: "A file recorded from an installation", run: browse },
      ...(vscode.workspace.isTrusted ? [{ label: "A new snapshot…", description: "Record one now", run: record }] : []),
      { label: "Several releases…", description: "Judge by each", run: () => selectSeveral(folder, status) },
      { label: "One release", kind: vscode.QuickPickItemKind.Separator },
      ...releaseItems(status).map((item) => ({ ...item, run: () => selectOne(folder, item) })),
    ],
    { title: `Catalog of ${folder.name}`, placeHolder: `Now: ${status.judgedBy || catalogLabel(status)}` },
  );
  await picked?.run?.();
}

/** A file in the folder is named relative to it, so that the setting can be shared. */
export async function useCatalog(folder: vscode.WorkspaceFolder, file: vscode.Uri): Promise<void> {
  const isInside = vscode.workspace.getWorkspaceFolder(file)?.index === folder.index;
  await setCatalog(folder, isInside ? `./${vscode.workspace.asRelativePath(file, false)}` : file.fsPath, []);
}

/** Those of the frameworks that the files use come first. */
function releaseItems({ bundledReleases, releases }: Status) {
  const isUsed = (framework: string) => releases.some((name) => name.startsWith(`${framework}-`));
  return bundledReleases
    .map(({ name, framework, version }) => ({ label: name, description: version, framework }))
    .sort((a, b) => Number(isUsed(b.framework)) - Number(isUsed(a.framework)));
}

/** What was chosen for another framework stays. */
async function selectOne(folder: vscode.WorkspaceFolder, release: { label: string; framework: string }): Promise<void> {
  const chosen = vscode.workspace.getConfiguration("oplens", folder).get<string[]>("releases", []);
  await setCatalog(folder, "", [...chosen.filter((name) => !name.startsWith(`${release.framework}-`)), release.label]);
}

async function selectSeveral(folder: vscode.WorkspaceFolder, status: Status): Promise<void> {
  const picked = await pickSeveral(
    releaseItems(status).map((item) => ({ ...item, picked: status.releases.includes(item.label) })),
    { title: `Releases of ${folder.name}`, placeHolder: "A finding names those in which it holds" },
  );
  const names = picked?.map(({ label }) => label);
  if (names) await setCatalog(folder, "", names);
}

/** Always both, since a release that is left over would win over the catalog. */
async function setCatalog(folder: vscode.WorkspaceFolder, catalog: string, releases: readonly string[]): Promise<void> {
  await setSetting(folder, "catalog", catalog);
  await setSetting(folder, "releases", releases);
}
