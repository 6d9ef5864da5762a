import assert from "node:assert/strict";
import * as vscode from "vscode";
import {
  assertCursorOn,
  assertFindings,
  assertShows,
  closeEverything,
  diagnostics,
  eventually,
  executeCommand,
  fixture,
  open,
  takeCodeAction,
  workbench,
} from "./support";

async function assertHoverShows(...patterns: RegExp[]) {
  await eventually(async () => {
    await executeCommand("editor.action.showHover");
    await workbench.hover.locator("table").first().waitFor({ timeout: 5000 });
  });
  await assertShows(workbench.hover, ...patterns);
}

suite("Findings:", () => {
  teardown(closeEverything);

  test("a PyTorch kernel registered twice is underlined at both places, each leading to the other", async () => {
    await open("pytorch/ops.cpp");
    await eventually(async () => assert.equal(await workbench.page.locator(".squiggly-warning").count(), 2));
    const lines = diagnostics("pytorch/ops.cpp").map(({ range, relatedInformation }) => [
      range.start.line + 1,
      relatedInformation[0].location.range.start.line + 1,
    ]);
    assert.deepEqual(lines.sort(), [
      [14, 16],
      [16, 14],
    ]);
  });

  test("its hover has the dispatch table, with the lost kernel struck out and the winner a link", async () => {
    await open("pytorch/ops.cpp", "scale(Tensor");
    await assertHoverShows(/demo::scale\(Tensor x, float factor\) -> Tensor/, /CPU.*scale_fast/);
    await assertShows(workbench.hover.locator("del").first(), /scale_cpu/);
    await workbench.hover.locator("a", { hasText: "scale_fast" }).first().click();
    await assertCursorOn("pytorch/ops.cpp", /scale_fast/);
  });

  test("its quick fix removes one kernel and nothing else", async () => {
    const { document } = await open("pytorch/ops.cpp", 'm.impl("scale", &scale_cpu');
    const before = document.getText();
    await takeCodeAction(/Remove/);
    await assertFindings("pytorch/ops.cpp", []);
    const without = (kernel: string) => before.replace(`  m.impl("scale", &${kernel});\n`, "");
    assert.ok([without("scale_cpu"), without("scale_fast")].includes(document.getText()), document.getText());
  });

  test("an infeasible TensorFlow constraint has its hover table and its fix", async () => {
    await open("tensorflow/ops.cc", 'Squash").Device(DEVICE_GPU');
    assert.equal(diagnostics("tensorflow/ops.cc")[0].severity, vscode.DiagnosticSeverity.Error);
    await assertHoverShows(/CPU.*float.*SquashOp/, /double/);

    const editor = await open("tensorflow/ops.cc");
    const { start } = diagnostics("tensorflow/ops.cc")[0].range;
    editor.selection = new vscode.Selection(start, start);
    await takeCodeAction(/Add int32|Allow int32/);
    await assertFindings("tensorflow/ops.cc", []);
    assert.match(editor.document.lineAt(3).text, /T: \{float, double, int32\}/);
  });

  test("a change on disk to a closed file is followed", async () => {
    const file = fixture("pytorch/more.cpp");
    await vscode.workspace.fs.writeFile(
      file,
      Buffer.from('TORCH_LIBRARY_IMPL(demo, XPU, m) { m.impl("shfit", f); }\n'),
    );
    await assertFindings("pytorch/more.cpp", ["1 torch/undefined-op"]);
    await vscode.workspace.fs.delete(file);
    await assertFindings("pytorch/more.cpp", []);
  });

  test("a call in Python leads to the schema in C++", async () => {
    await open("pytorch/ops.py", "scale(x");
    await executeCommand("editor.action.revealDefinition");
    await assertCursorOn("pytorch/ops.cpp", /m\.def\("scale/);
  });

  test("lenses and inlay hints show until they are turned off", async () => {
    const lens = workbench.page.locator(".codelens-decoration", { hasText: "CPU" }).first();
    const hint = workbench.page.locator(".view-line", { hasText: /2.kernels/ });
    const settings = vscode.workspace.getConfiguration("oplens");
    await open("tensorflow/ops.cc");
    for (const [setting, shown] of [
      ["codeLens", lens],
      ["inlayHints", hint],
    ] as const) {
      await shown.waitFor();
      await settings.update(setting, false, vscode.ConfigurationTarget.Workspace);
      await shown.waitFor({ state: "hidden" });
      await settings.update(setting, undefined, vscode.ConfigurationTarget.Workspace);
    }
  });

  test("oplens.json is completed from its schema", async () => {
    const file = fixture("plain/oplens.json");
    await vscode.workspace.fs.writeFile(file, Buffer.from("{}"));
    await open("plain/oplens.json");
    await eventually(async () => {
      const { items } = await executeCommand("vscode.executeCompletionItemProvider", file, new vscode.Position(0, 1));
      assert.ok(items.some(({ label }) => label === "catalog"));
    });
    await vscode.workspace.fs.delete(file);
  });
});
