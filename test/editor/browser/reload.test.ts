// A reload ends the extension's process, in which the tests of ../suite run, so this one works a window from outside.
import { findChromium, findCodeServer, isEditorRequired } from "../launch/programs";
import { inExamplesWindow } from "../launch/window";

suite("After a reload of the window", () => {
  test("the coverage matrix comes back, filled", async function () {
    if (!(findCodeServer() && findChromium()) && !isEditorRequired) this.skip();
    this.timeout(10 * 60_000);
    await inExamplesWindow({}, async (workbench) => {
      const showsOps = async () => {
        const matrix = await workbench.webview("[role=rowheader]");
        await matrix.getByRole("rowheader", { name: "demo::rms_norm" }).waitFor();
      };
      await workbench.runFromPalette("OpLens: Show Coverage Matrix");
      await showsOps();
      const reloaded = workbench.page.waitForEvent("load");
      await workbench.runFromPalette("Developer: Reload Window");
      await reloaded;
      await showsOps();
    });
  });
});
