import assert from "node:assert/strict";
import { join } from "node:path";
import * as vscode from "vscode";
import { eventually, Workbench } from "../workbench";

export { eventually };
export const workbench = new Workbench(globalThis.workbenchPage);
export const { executeCommand } = vscode.commands;

export const fixture = (path: string) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, "..", path);

/** Opens a file with the cursor in the first place that has `text`. */
export async function open(path: string, text = "") {
  const document = await vscode.workspace.openTextDocument(fixture(path));
  const offset = document.getText().indexOf(text);
  assert.ok(offset >= 0, `${path} has no ${text}`);
  const position = document.positionAt(offset + Math.min(1, text.length));
  const selection = new vscode.Range(position, position);
  return vscode.window.showTextDocument(document, { selection, viewColumn: vscode.ViewColumn.One });
}

export function diagnostics(path: string) {
  return vscode.languages.getDiagnostics(fixture(path)).filter(({ source }) => source?.toLowerCase() === "oplens");
}

/** Each as `line code`. */
export function assertFindings(path: string, expected: string[]) {
  const describe = ({ range, code }) => `${range.start.line + 1} ${code.value ?? code}`;
  return eventually(() => assert.deepEqual(diagnostics(path).map(describe).sort(), expected));
}

export function assertCursorOn(path: string, line: RegExp) {
  return eventually(() => {
    const { document, selection } = vscode.window.activeTextEditor;
    assert.equal(document.uri.path, fixture(path).path);
    assert.match(document.lineAt(selection.active.line).text, line);
  });
}

export function assertShows(locator, ...patterns: RegExp[]) {
  return eventually(async () => {
    const text = await locator.innerText();
    for (const pattern of patterns) assert.match(text, pattern);
  });
}

export async function assertPageShows(...patterns: RegExp[]) {
  const page = await workbench.webview("main h1");
  await assertShows(page.locator("main"), ...patterns);
  return page;
}

/** Takes an entry of the editor's own menu of code actions. */
export async function takeCodeAction(title: RegExp) {
  const entry = workbench.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
  await eventually(async () => {
    await executeCommand("editor.action.quickFix");
    await entry.waitFor({ timeout: 5000 });
  });
  // The menu ignores the mouse until it has moved.
  await entry.hover({ force: true });
  await workbench.page.mouse.move(...(await entry.boundingBox().then(({ x, y }) => [x + 40, y + 8])));
  await entry.click();
}

/** A teardown that leaves the files as they are on disk and nothing open, and keeps a picture of a failure. */
export async function closeEverything(this: Mocha.Context) {
  const { state, title } = this.currentTest;
  if (state === "failed") {
    await workbench.page.screenshot({ path: join(__dirname, `${title.replaceAll(/\W+/g, "-")}.png`) });
    await workbench.page.keyboard.press("Escape");
  }
  await workbench.page.mouse.move(0, 0);
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await executeCommand("workbench.action.revertAndCloseActiveEditor");
  }
  await executeCommand("workbench.action.closeAllEditors");
  await executeCommand("notifications.clearAll");
}
