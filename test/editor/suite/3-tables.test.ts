import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import * as vscode from "vscode";
import { commit } from "../../support/repository";
import {
  assertCursorOn,
  assertPageShows,
  assertShows,
  closeEverything,
  eventually,
  executeCommand,
  fixture,
  open,
  workbench,
} from "./support";

async function showTableOf(name: string) {
  await workbench.runFromPalette("OpLens: Show Dispatch Table");
  await workbench.answer("Pick an op", name);
}

suite("Tables:", () => {
  teardown(closeEverything);

  test("Show Dispatch Table offers the op under the cursor first, and its kernels are links", async () => {
    await open("pytorch/ops.cpp", "shift(Tensor");
    await workbench.runFromPalette("OpLens: Show Dispatch Table");
    await workbench.pick("Pick an op", "");
    const page = await assertPageShows(/demo::shift/, /CUDA.*shift_cuda/);
    await page.getByRole("link", { name: "shift_cuda" }).first().click();
    await assertCursorOn("pytorch/ops.cpp", /shift_cuda/);
  });

  test("a lens opens the table, which follows unsaved edits", async () => {
    const editor = await open("pytorch/ops.cpp");
    await workbench.page.locator(".codelens-decoration a", { hasText: "CUDA" }).click();
    await assertPageShows(/CUDA.*shift_cuda/);
    await editor.edit((edit) => edit.replace(editor.document.lineAt(20).range, '  m.impl("shift", &shift_on_gpu);'));
    await assertPageShows(/CUDA.*shift_on_gpu/);
  });

  test("a built-in op can be typed, and a name that is no op gets a message", async () => {
    await showTableOf("aten::add.Tensor");
    await assertPageShows(/aten::add\.Tensor/, /CUDA/);
    await showTableOf("demo::nothing");
    await workbench.notification("demo::nothing").waitFor();
    await assertPageShows(/aten::add\.Tensor/, /CUDA/);
  });

  test("a list stays open when the table behind it takes the focus late", async () => {
    await showTableOf("aten::add.Tensor");
    const table = await assertPageShows(/aten::add\.Tensor/);
    for (const [command, asked] of [
      ["Show Dispatch Table", "Pick an op"],
      ["Show Unread Registrations", "claims nothing"],
      ["Generate Ops List", "Tick the graphs"],
      ["Select Catalog", "Select a workspace folder"],
    ]) {
      await workbench.runFromPalette(`OpLens: ${command}`);
      await workbench.prompt(asked);
      await table.evaluate(() => window.focus());
      await eventually(async () => assert.ok(await table.evaluate(() => document.hasFocus())));
      await workbench.page.waitForTimeout(200);
      assert.ok(await workbench.quickInput.isVisible(), command);
      await executeCommand("workbench.action.closeQuickOpen");
    }
  });

  test("Resolve a Call says which kernel runs", async () => {
    await workbench.runFromPalette("OpLens: Resolve a Call");
    await workbench.pick("Pick an op", "Stretch");
    await workbench.answer("Resolve a Call of Stretch", "CPU T=double");
    await assertPageShows(/StretchOp<double>/);
  });

  test("What-If Table keeps refused keys there to be mended", async () => {
    await workbench.runFromPalette("OpLens: What-If Table");
    await workbench.answer("dispatch keys", "CPU, XAL");
    await assertShows(workbench.quickInput.locator(".quick-input-message"), /XAL/);
    assert.equal(await workbench.quickInputBox.inputValue(), "CPU, XAL");
    await workbench.answer("What-If Table", "CPU, XLA");
    await assertPageShows(/XLA.*fn_XLA/);
  });

  test("Show Coverage Matrix has both frameworks, follows the theme and opens a kernel", async () => {
    await workbench.runFromPalette("OpLens: Show Coverage Matrix");
    const matrix = await workbench.webview("[role=rowheader]");
    await assertShows(matrix.getByRole("grid"), /demo::shift/, /glue::blend/);

    const background = () => matrix.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const settings = vscode.workspace.getConfiguration("workbench");
    await settings.update("colorTheme", "Default High Contrast", vscode.ConfigurationTarget.Workspace);
    await eventually(async () => assert.equal(await background(), "rgb(0, 0, 0)"));
    await settings.update("colorTheme", undefined, vscode.ConfigurationTarget.Workspace);
    await eventually(async () => assert.notEqual(await background(), "rgb(0, 0, 0)"));

    await matrix.getByLabel("Framework").selectOption("TensorFlow (tensorflow)");
    await matrix.getByTitle(/^Squash on CPU/).click();
    await assertCursorOn("tensorflow/ops.cc", /SquashOp<float>/);

    const activeCell = () => matrix.getByRole("grid").getAttribute("aria-activedescendant");
    const before = await activeCell();
    await executeCommand("workbench.action.openPreviousRecentlyUsedEditor");
    await eventually(async () => {
      await workbench.page.keyboard.press("ArrowLeft");
      assert.notEqual(await activeCell(), before);
    }, 10_000);
  });

  test("Show Readiness says why an op is not ready, and filters by a need", async () => {
    await workbench.runFromPalette("OpLens: Show Readiness");
    const matrix = await workbench.webview("[role=rowheader]");
    await assertShows(matrix.getByRole("grid"), /compile\s+backward/, /demo::shift/);
    await matrix.getByTitle(/^demo::shift on backward: unsafe · It has no autograd kernel/).waitFor();
    await matrix.getByLabel("Backend", { exact: true }).selectOption("vmap");
    await matrix.getByText("No op matches the filter.").waitFor();
  });

  test("Check Model works from the palette, and from the explorer's menu", async () => {
    await workbench.runFromPalette("OpLens: Check Model");
    await workbench.pick("Pick a graph", "small.pbtxt");
    await workbench.pick("Pick the device", /^CPU$/);
    await assertPageShows(/small\.pbtxt on CPU/, /Native/);

    await executeCommand("revealInExplorer", fixture("selective/lossy.pbtxt"));
    await workbench.treeItem("lossy.pbtxt").click({ button: "right" });
    await workbench.pickFromMenu("Check Model");
    await workbench.pick("Pick the device", /^CPU$/);
    await assertPageShows(/lossy\.pbtxt on CPU/, /It is not known whether CPU runs all of it/, /NeverHeardOf/);
  });

  test("Compare with Revision refuses an unknown one in its prompt, and follows unsaved edits", async () => {
    commit(fixture("tensorflow").fsPath);
    try {
      const editor = await open("tensorflow/ops.cc");
      await workbench.runFromPalette("OpLens: Compare with Revision");
      await workbench.answer("A commit, branch or tag", "no-such-branch");
      await workbench.answer('there is no revision "no-such-branch"', "main");
      await assertPageShows(/No op, schema or kernel changed since main/);
      const edit = new vscode.WorkspaceEdit();
      edit.delete(editor.document.uri, editor.document.lineAt(5).range);
      await vscode.workspace.applyEdit(edit);
      await assertPageShows(/Breaking/, /Squash\s+CPU kernel lost/);
    } finally {
      rmSync(fixture("tensorflow/.git").fsPath, { recursive: true });
    }
  });

  test("typing a call of an op shows its schema", async () => {
    const editor = await open("pytorch/ops.py");
    const end = editor.document.positionAt(Infinity);
    await editor.edit((edit) => edit.insert(end, "\ntorch.ops.demo.shift"));
    await executeCommand("cursorBottom");
    await workbench.page.keyboard.type("(");
    await assertShows(workbench.page.locator(".parameter-hints-widget"), /demo::shift\(Tensor/);
  });
});
