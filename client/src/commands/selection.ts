import * as vscode from "vscode";
import type { SelectionParams } from "../../../server/src/lsp/protocol";
import { pickSeveral } from "../prompts";
import { findModels } from "./find-models";
import { withProgress } from "./progress";
import type { Services } from "./services";

const GRAPH = /\.(pb|pbtxt|meta)$/;

const OUTPUTS = {
  header: { name: "header", title: "Generate Selective Registration Header", file: "ops_to_register.h" },
  opsList: { name: "ops list", title: "Generate Ops List", file: "models.ops_list" },
} as const;

/** The explorer's menu passes the file that was clicked, and then all that are selected. */
type ExplorerArguments = [clicked?: vscode.Uri, selected?: readonly vscode.Uri[]];

export const generateHeader = (services: Services, ...args: ExplorerArguments) => generate(services, "header", args);
export const generateOpsList = (services: Services, ...args: ExplorerArguments) => generate(services, "opsList", args);

async function generate(
  { server, panels }: Services,
  output: SelectionParams["output"],
  [clicked, selected]: ExplorerArguments,
): Promise<void> {
  const { name, title, file } = OUTPUTS[output];
  const models = selected?.length ? selected : clicked ? [clicked] : await pickModels(title);
  const first = models?.[0];
  if (!first) return;

  const { text, leftOut, notes } = await withProgress(`Generating the ${name}…`, (token) =>
    server.request("oplens/selection", { output, models: models.map(String) }, token),
  );
  const isOneGraph = output === "opsList" && models.length === 1 && GRAPH.test(first.path);
  const folder = (await isFolder(first)) ? first : vscode.Uri.joinPath(first, "..");
  await showUnsaved(
    isOneGraph ? first.with({ path: first.path.replace(GRAPH, ".ops_list") }) : vscode.Uri.joinPath(folder, file),
    text,
  );
  const sections = Object.entries({ "Left out": leftOut, Notes: notes })
    .filter(([, sentences]) => sentences.length > 0)
    .map(([title, sentences]) => ({ title, notes: sentences.map((sentence) => [{ text: sentence }]) }));
  const about = `About the ${name}`;
  if (sections.length > 0) panels.showPage({ title: about, sections });
  else panels.closePage(about);
}

/** Nothing on the disk is replaced until the user saves it. */
async function showUnsaved(uri: vscode.Uri, text: string): Promise<void> {
  const exists = await vscode.workspace.fs.stat(uri).then(Boolean, () => false);
  const document = await vscode.workspace.openTextDocument(exists ? uri : uri.with({ scheme: "untitled" }));
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  await vscode.workspace.applyEdit(edit);
  await vscode.window.showTextDocument(document, { preview: false, selection: new vscode.Range(0, 0, 0, 0) });
}

async function isFolder(uri: vscode.Uri): Promise<boolean> {
  return ((await vscode.workspace.fs.stat(uri)).type & vscode.FileType.Directory) !== 0;
}

async function pickModels(title: string): Promise<readonly vscode.Uri[] | undefined> {
  const models = await findModels();
  const browse = () => vscode.window.showOpenDialog({ title, canSelectMany: true, openLabel: "Use Models" });
  if (models.length === 0) return browse();

  const items = models.map((model) => ({ ...model, picked: models.length === 1 }));
  const picked = await pickSeveral<vscode.QuickPickItem & { uri?: vscode.Uri }>(
    [...items, { label: "$(folder-opened) Browse for others…", alwaysShow: true }],
    { title, placeHolder: "Tick the graphs, SavedModels and ops lists that the build must run" },
  );
  if (!picked) return undefined;
  if (picked.length === 0) throw new Error("No model was ticked, so nothing was generated.");

  const listed = picked.flatMap(({ uri }) => uri ?? []);
  if (listed.length === picked.length) return listed;
  const others = await browse();
  return others && [...listed, ...others];
}
