import * as vscode from "vscode";
import { pickOne, pickOrType } from "../prompts";
import { findModels } from "./find-models";
import { withProgress } from "./progress";
import type { Services } from "./services";

const TITLE = "Check Model";
const PYTORCH_PATTERNS = ["**/*.pt2", "**/*trace*.{json,json.gz}", "**/*ops.txt"];

/** The explorer's menu passes the file or folder that was clicked. */
export async function checkModel({ server, panels }: Services, clicked?: vscode.Uri): Promise<void> {
  const model = (clicked ?? (await pickModel()))?.toString();
  if (model === undefined) return;
  const devices = await withProgress("Reading the model…", (token) =>
    server.request("oplens/modelDevices", { model }, token),
  );
  const picked = await pickOrType(
    { title: TITLE, placeHolder: "Pick the device that is to run it" },
    devices.map((label) => ({ label })),
  );
  if (picked === undefined) return;
  const params = { model, device: typeof picked === "string" ? picked : picked.label };
  const page = await withProgress("Checking the model…", (token) => server.request("oplens/model", params, token));
  panels.showModel(page, () => server.request("oplens/model", params));
}

async function pickModel(): Promise<vscode.Uri | undefined> {
  const browse = async () => (await vscode.window.showOpenDialog({ title: TITLE, openLabel: "Check" }))?.[0];
  const items = await findModels(PYTORCH_PATTERNS);
  if (items.length === 0) return browse();
  const picked = await pickOne<vscode.QuickPickItem & { uri?: vscode.Uri }>(
    [...items, { label: "$(folder-opened) Browse for another…", alwaysShow: true }],
    { title: TITLE, placeHolder: "Pick a graph, SavedModel, exported program, trace or list of ops" },
  );
  return picked && (picked.uri ?? browse());
}
