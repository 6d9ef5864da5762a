import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import {
  assertCursorOn,
  assertFindings,
  assertPageShows,
  assertShows,
  closeEverything,
  eventually,
  executeCommand,
  fixture,
  open,
  workbench,
} from "./support";

async function pickFromStatusMenu(label: string) {
  await workbench.statusItem.click();
  await workbench.pick(/^OpLens$/, label);
}

suite("Views:", () => {
  teardown(closeEverything);

  test("the Operators view marks findings, and leads to a registration and to a table", async () => {
    await workbench.activityBarIcon.click();
    await assertShows(workbench.treeItem("Squash"), /1 error/);
    await workbench.treeItem("demo").click();
    await assertShows(workbench.treeItem("scale"), /warning/);

    const shift = workbench.treeItem("shift");
    await shift.locator(".monaco-tl-twistie").click();
    await workbench.treeItem("CUDA").click();
    await assertCursorOn("pytorch/ops.cpp", /&shift_cuda/);

    await shift.hover();
    await shift.getByRole("button", { name: "Show Dispatch Table" }).click();
    await assertPageShows(/demo::shift/);

    await shift.click({ button: "right" });
    await workbench.pickFromMenu("Add Kernel");
    await workbench.pick("Add Kernel to demo::shift", "PyTorch kernel in C++");
    await workbench.pick("Add Kernel to demo::shift", "XPU");
    await assertCursorOn("pytorch/ops.cpp", /shift_xpu|TODO|TORCH_CHECK/);
  });

  test("an op's menu offers Add Fake for PyTorch, and not for TensorFlow", async () => {
    const entriesOf = async (op) => {
      await workbench.treeItem(op).click({ button: "right" });
      const entries = workbench.page.getByRole("menuitem");
      await entries.filter({ hasText: "Add Kernel" }).waitFor();
      const texts = await entries.allInnerTexts();
      await workbench.page.keyboard.press("Escape");
      return texts.join();
    };
    assert.match(await entriesOf("shift"), /Add Fake/);
    assert.doesNotMatch(await entriesOf("Squash"), /Add Fake/);
  });

  test("the status item leads to what was unread", async () => {
    await open("pytorch/ops.cpp");
    await assertShows(workbench.statusItem, /all · torch-2\.14 · 1 unread/);
    await pickFromStatusMenu("Unread registrations");
    await workbench.pick("Unread Registrations", "ops.py:11");
    await assertCursorOn("pytorch/ops.py", /EXTRA_OP/);
  });

  test("it switches the configuration of the active file's folder alone", async () => {
    await open("pytorch/ops.cpp");
    await pickFromStatusMenu("Configuration");
    await workbench.pick("Configuration of pytorch", "rocm");
    await assertShows(workbench.statusItem, /OpLens: rocm/);
    await open("tensorflow/ops.cc");
    await assertShows(workbench.statusItem, /OpLens: all/);

    await open("pytorch/ops.cpp");
    await workbench.runFromPalette("OpLens: Select Configuration");
    await workbench.pick("Configuration of pytorch", /^All$/);
    await assertShows(workbench.statusItem, /OpLens: all/);
  });

  test("with no file open, it asks for the folder", async () => {
    await pickFromStatusMenu("Configuration");
    await workbench.pick("Select a workspace folder", "tensorflow");
    await workbench.pick("Configuration of tensorflow", /^All$/);
    await workbench.quickInput.waitFor({ state: "hidden" });
  });

  test("it switches the catalog", async () => {
    await open("pytorch/ops.cpp");
    await pickFromStatusMenu("Catalog");
    await workbench.pick("Catalog of pytorch", "None");
    await assertShows(workbench.statusItem, /all · none/);
    await workbench.runFromPalette("OpLens: Select Catalog");
    await workbench.pick("Catalog of pytorch", "Default");
    await assertShows(workbench.statusItem, /all · torch-2\.14/);
  });

  test("it picks one release or several, and says why they hold", async () => {
    await open("pytorch/ops.cpp");
    await pickFromStatusMenu("Catalog");
    await workbench.pick("Catalog of pytorch", "torch-2.13");
    await assertShows(workbench.statusItem, /all · torch-2\.13/);
    await workbench.runFromPalette("OpLens: Select Catalog");
    await workbench.prompt("Catalog of pytorch");
    assert.match(await workbench.quickInputBox.getAttribute("placeholder"), /set by oplens\.releases/);
    await workbench.pick("Catalog of pytorch", "Several releases");
    await workbench.pick("Releases of pytorch", "torch-2.12");
    await workbench.pressOk();
    await assertShows(workbench.statusItem, /all · torch-2\.12, torch-2\.13/);
    await workbench.runFromPalette("OpLens: Select Catalog");
    await workbench.pick("Catalog of pytorch", "Default");
    await assertShows(workbench.statusItem, /all · torch-2\.14/);
  });

  test("Snapshot Python Environment runs the interpreter, and offers the result as the catalog", async function () {
    if (process.platform === "win32") this.skip();
    // The real frameworks are recorded in test/live. Here a script stands in for the interpreter.
    const python = fixture("python").fsPath;
    const catalog = join(vscode.extensions.getExtension("oplens.oplens").extensionPath, "server/catalogs/torch.json");
    writeFileSync(
      python,
      `#!/bin/sh\nfor word; do case $word in --out=*) cp "${catalog}" "\${word#*=}";; esac; done\n`,
      { mode: 0o755 },
    );

    await open("pytorch/ops.cpp");
    await workbench.runFromPalette("OpLens: Snapshot Python Environment");
    await workbench.answer("The Python interpreter", python);
    await workbench.answer("Modules to import", "");
    await workbench.prompt("Save the Catalog");
    await workbench.pressOk();
    await workbench.page.getByRole("button", { name: "Use as Catalog" }).click();

    await assertShows(workbench.statusItem, /oplens-catalog\.json/);
    assert.ok(JSON.parse(readFileSync(fixture("pytorch/oplens-catalog.json").fsPath, "utf8")).sections.torch);
    await assertFindings("pytorch/ops.cpp", ["14 torch/overridden-kernel", "16 torch/overridden-kernel"]);
  });

  test("Show Log opens the server's output", async () => {
    await workbench.runFromPalette("OpLens: Show Log");
    await eventually(() =>
      assert.ok(vscode.window.visibleTextEditors.some(({ document }) => /OpLens/.test(document.uri.path))),
    );
    await executeCommand("workbench.action.closePanel");
  });

  test("the walkthrough opens a copy of the examples", async () => {
    const button = workbench.page.getByRole("button", { name: "Open Examples" });
    // The first time, a new profile shows VS Code's own walkthrough instead.
    await eventually(async () => {
      await executeCommand("workbench.action.openWalkthrough", "oplens.oplens#tour");
      await button.waitFor({ timeout: 5000 });
    });
    await workbench.webview("h1:text('No build, no framework')");
    const opened = workbench.page.context().waitForEvent("page");
    await button.click();
    await (await opened).close();

    const copy = fixture("../data/User/globalStorage/oplens.oplens/oplens-examples/pytorch/csrc/ops.cpp");
    assert.match(readFileSync(copy.fsPath, "utf8"), /TORCH_LIBRARY/);
  });
});
