import assert from "node:assert/strict";
import * as vscode from "vscode";
import { assertFindings, closeEverything, eventually, executeCommand, fixture, open, workbench } from "./support";

suite("Start:", () => {
  teardown(closeEverything);

  test("nothing shows in a workspace with no registrations", async () => {
    await open("plain/greet.py");
    await eventually(() => assert.ok(vscode.extensions.getExtension("oplens.oplens").isActive));
    // An answer from the server shows that it has had its chance.
    await workbench.runFromPalette("OpLens: Show Unread Registrations");
    await workbench.notification("could read every registration").waitFor();
    await workbench.page.waitForTimeout(2000);

    assert.equal(await workbench.statusItem.count(), 0);
    assert.equal(await workbench.activityBarIcon.count(), 0);
    assert.deepEqual(vscode.languages.getDiagnostics(fixture("plain/greet.py")), []);
  });

  test("folders that are added are checked, closed files included", async () => {
    const folders = ["pytorch", "tensorflow", "selective"].map((name) => ({ uri: fixture(name) }));
    assert.ok(vscode.workspace.updateWorkspaceFolders(1, 0, ...folders));

    await assertFindings("pytorch/ops.cpp", ["14 torch/overridden-kernel", "16 torch/overridden-kernel"]);
    await assertFindings("tensorflow/ops.cc", ["7 tf/infeasible-constraint"]);
    await assertFindings("selective/lossy.pbtxt", ["2 graph/unknown-op"]);
    await workbench.statusItem.waitFor();
    await workbench.activityBarIcon.waitFor();
  });

  test("all that was in restricted mode, where no snapshot is taken until the user trusts the workspace", async function () {
    if (process.env.OPLENS_ALWAYS_TRUSTED) this.skip();
    assert.equal(vscode.workspace.isTrusted, false);
    await workbench.searchPalette("OpLens: S");
    await workbench.item("Show Coverage Matrix").waitFor();
    assert.equal(await workbench.item("Snapshot").count(), 0);
    await workbench.page.keyboard.press("Escape");
    await executeCommand("oplens.snapshot");
    await workbench.notification("needs a trusted workspace").waitFor();

    await executeCommand("workbench.trust.manage");
    await workbench.page
      .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust\b/ })
      .first()
      .click();
    await eventually(() => assert.ok(vscode.workspace.isTrusted));
  });
});
