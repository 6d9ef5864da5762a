// Takes the pictures in media/screenshots/, on a copy of the examples, with the packaged extension. Arguments name
// the ones to take.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../test/editor/launch/profile";
import { inExamplesWindow } from "../test/editor/launch/window";
import { eventually, type Workbench } from "../test/editor/workbench";
import { commit } from "../test/support/repository";

const SETTINGS = {
  "breadcrumbs.enabled": false,
  "editor.hover.above": false,
  "editor.stickyScroll.enabled": false,
  "editor.minimap.enabled": false,
  "window.commandCenter": false,
  "window.title": "${rootName}",
  "workbench.colorTheme": "Dark Modern",
  "workbench.layoutControl.enabled": false,
};

async function main() {
  const asked = process.argv.slice(2);
  await inExamplesWindow(SETTINGS, async (workbench, folder) => {
    const { page } = workbench;
    for (const [name, arrange] of Object.entries({ hover, operators, coverage, model, readiness, changes })) {
      if (asked.length > 0 && !asked.includes(name)) continue;
      await arrange(workbench, folder);
      // Fades and lenses have no signal for being done.
      await page.waitForTimeout(2000);
      await page.screenshot({ path: join(ROOT, "media/screenshots", `${name}.png`) });
      await page.keyboard.press("Escape");
      await workbench.runFromPalette("View: Close All Editors");
    }
  });
}

async function openAt(workbench: Workbench, file: string, position: string) {
  await workbench.searchPalette("");
  await workbench.type(`${file}:${position}`);
  await workbench.item(file.split("/").at(-1)).first().click();
  await workbench.page.locator(".squiggly-warning").first().waitFor();
}

async function closeSideBar(workbench: Workbench) {
  if (await workbench.page.locator(".part.sidebar").isVisible())
    await workbench.runFromPalette("View: Toggle Primary Side Bar Visibility");
}

async function hover(workbench: Workbench) {
  await openAt(workbench, "pytorch/csrc/ops.cpp", "15:13");
  await eventually(async () => {
    await workbench.runFromPalette("Show or Focus Hover");
    await workbench.hover.locator("table").first().waitFor({ timeout: 5000 });
    await workbench.hover.getByText("overridden-kernel").waitFor({ timeout: 5000 });
  });
}

async function operators(workbench: Workbench) {
  await workbench.page
    .locator(".activitybar")
    .getByRole("tab", { name: /^OpLens/ })
    .click();
  await workbench.treeItem("demo").click();
  await workbench.treeItem("Demo").click();
  await workbench.treeItem("Rescale").locator(".monaco-tl-twistie").click();
  await openAt(workbench, "tensorflow/kernels/rescale_op.cc", "27:1");
  await workbench.runFromPalette("OpLens: Show Dispatch Table");
  await workbench.pick("Pick an op", "Rescale");
  await workbench.webview("main table");
}

async function coverage(workbench: Workbench) {
  await closeSideBar(workbench);
  await workbench.runFromPalette("OpLens: Show Coverage Matrix");
  const matrix = await workbench.webview("[role=rowheader]");
  await matrix.getByLabel("Backend", { exact: true }).selectOption("PrivateUse1");
  await matrix.getByLabel("Filter ops").press("ArrowDown");
}

async function model(workbench: Workbench) {
  await workbench.runFromPalette("OpLens: Check Model");
  await workbench.pick("Pick a graph", "classifier_ops.txt");
  await workbench.pick("Pick the device", "PrivateUse1");
  await workbench.webview("main table");
}

async function readiness(workbench: Workbench) {
  await workbench.runFromPalette("OpLens: Show Readiness");
  const matrix = await workbench.webview("[role=rowheader]");
  await matrix.getByTitle("demo::rms_norm on onnx:").click();
}

async function changes(workbench: Workbench, folder: string) {
  commit(folder);
  const edit = (file: string, from: string | RegExp, to: string) =>
    writeFileSync(join(folder, file), readFileSync(join(folder, file), "utf8").replace(from, to));
  edit("pytorch/csrc/ops.cpp", "int k)", "int k, bool largest)");
  edit("pytorch/csrc/ops.cpp", /.*scale_vectorized.*\n/, "");
  edit("pytorch/csrc/cuda/kernels.cu", /.*m\.impl\("scale".*\n/, "");
  edit("tensorflow/ops/signal_ops.cc", ".Attr(", '.Attr("clip: bool = false").Attr(');
  await closeSideBar(workbench);
  await workbench.searchPalette("");
  await workbench.type("pytorch/csrc/ops.cpp");
  await workbench.item("ops.cpp").first().click();
  await workbench.runFromPalette("OpLens: Compare with Revision");
  await workbench.answer("A commit, branch or tag", "main");
  await workbench.webview("main table");
}

void main();
