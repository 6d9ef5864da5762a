import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const { env } = process;

/** A setting is taken at its word, so that a wrong one fails rather than skips. */
function find(setting: string | undefined, names: string[], places: string[]): string | undefined {
  const onPath = names.flatMap((name) => (env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)));
  return setting || [...onPath, ...places].find(existsSync);
}

export const findCodeServer = () => find(env.OPLENS_CODE_SERVER, ["code-server"], []);

export const findChromium = () =>
  find(
    env.OPLENS_CHROMIUM,
    ["chromium", "chromium-browser", "google-chrome"],
    [
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      `${env.ProgramFiles}\\Google\\Chrome\\Application\\chrome.exe`,
    ],
  );

/** The application itself: the `code` on PATH is a script that returns at once. */
export const findDesktop = () =>
  find(
    env.OPLENS_VSCODE,
    [],
    [
      ...(env.DISPLAY || env.WAYLAND_DISPLAY ? ["/usr/share/code/code"] : []),
      "/Applications/Visual Studio Code.app/Contents/MacOS/Code",
      "/Applications/Visual Studio Code.app/Contents/MacOS/Electron",
      `${env.LOCALAPPDATA}\\Programs\\Microsoft VS Code\\Code.exe`,
    ],
  );

/** In CI, a missing editor is a failure. */
export const isEditorRequired = Boolean(env.OPLENS_REQUIRE_EDITOR);
