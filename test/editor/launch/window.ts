import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Workbench } from "../workbench";
import { launchChromium } from "./chromium";
import { startCodeServer } from "./code-server";
import { createProfile, ROOT } from "./profile";
import { findChromium, findCodeServer } from "./programs";

/** Runs `work` on a window of code-server that has the packaged extension, and a copy of the examples open. */
export async function inExamplesWindow(
  settings: object,
  work: (workbench: Workbench, folder: string) => Promise<void>,
) {
  const [codeServer, chromium] = [findCodeServer(), findChromium()];
  if (!codeServer || !chromium) throw new Error("This needs code-server and Chromium: see docs/development.md.");

  const profile = createProfile(settings);
  const folder = join(profile.folder, "examples");
  cpSync(join(ROOT, "examples"), folder, { recursive: true });
  const { host, stop } = await startCodeServer(codeServer, profile, ["--disable-workspace-trust"]);
  const browser = await launchChromium(chromium);
  try {
    const page = await browser.newPage({ viewport: { width: 1340, height: 680 } });
    page.setDefaultTimeout(120_000);
    await page.goto(`http://${host}/?${new URLSearchParams({ folder })}`);
    const workbench = new Workbench(page);
    await workbench.statusItem.waitFor();
    await work(workbench, folder);
  } finally {
    await browser.close();
    stop();
    rmSync(profile.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
