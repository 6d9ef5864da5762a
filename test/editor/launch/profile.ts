import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const ROOT = resolve(__dirname, "../../..");

/** No first-run dialog, no request to the outside, and dialogs that are part of the page. */
const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.simpleDialog.enable": true,
  "git.enabled": false,
  "http.proxySupport": "off",
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "window.dialogStyle": "custom",
  "window.menuStyle": "custom",
  // A tooltip under the resting mouse would lie over what is to be clicked next.
  "workbench.hover.delay": 3_600_000,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

export type Profile = ReturnType<typeof createProfile>;

/** A new folder with an editor's settings and the packaged extension. The caller removes it. */
export function createProfile(settings: object = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "oplens-editor-")));
  const settingsFile = join(folder, "data/User/settings.json");
  mkdirSync(join(folder, "data/User"), { recursive: true });
  writeFileSync(settingsFile, JSON.stringify({ ...QUIET_SETTINGS, ...settings }));

  const vsix = join(folder, "oplens.vsix");
  execFileSync(process.execPath, ["scripts/package.mjs", vsix], { cwd: ROOT, stdio: ["ignore", "ignore", "inherit"] });
  const args = ["--user-data-dir", join(folder, "data"), "--extensions-dir", join(folder, "extensions")];
  return { folder, vsix, args };
}
