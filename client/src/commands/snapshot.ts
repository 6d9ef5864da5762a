import * as vscode from "vscode";
import { pickFolder } from "../editor";
import { ask, withoutLinks } from "../prompts";
import { withProgress } from "./progress";
import type { Services } from "./services";
import { useCatalog } from "./catalog";

const TITLE = "Snapshot Python Environment";
const LAST_INTERPRETER = "snapshot.interpreter";

export async function snapshot({ context, server }: Services): Promise<void> {
  // The palette hides the command in restricted mode, but a link or another extension can still call it.
  if (!vscode.workspace.isTrusted) throw new Error("A snapshot runs Python, so it needs a trusted workspace.");
  const folder = await pickFolder();
  if (!folder) return;

  const python = await ask({
    title: TITLE,
    prompt: "The Python interpreter that has PyTorch or TensorFlow installed. OpLens will run it.",
    value: context.workspaceState.get(LAST_INTERPRETER, process.platform === "win32" ? "python" : "python3"),
  });
  if (!python?.trim()) return;
  await context.workspaceState.update(LAST_INTERPRETER, python);

  const modules = await ask({
    title: TITLE,
    prompt: "Modules to import first, for the ops and backends that they add. Leave it empty for none.",
    placeHolder: "torchvision, torch_xla",
  });
  if (modules === undefined) return;

  const defaultUri = vscode.Uri.joinPath(folder.uri, "oplens-catalog.json");
  const out = await vscode.window.showSaveDialog({ title: "Save the Catalog", defaultUri });
  if (!out) return;

  const params = { python: python.trim(), out: out.toString(), imports: modules.split(/[\s,]+/).filter(Boolean) };
  const { summary } = await withProgress("Recording what the frameworks register…", (token) =>
    server.request("oplens/snapshot", params, token),
  );
  if (await vscode.window.showInformationMessage(withoutLinks(summary), "Use as Catalog"))
    await useCatalog(folder, out);
}
