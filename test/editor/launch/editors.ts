import { resolveCliArgsFromVSCodeExecutablePath, runTests } from "@vscode/test-electron";
import { execFileSync } from "node:child_process";
import { launchChromium } from "./chromium";
import { startCodeServer } from "./code-server";
import type { Profile } from "./profile";
import { findChromium, findCodeServer, findDesktop } from "./programs";

export interface Session {
  readonly profile: Profile;
  readonly workspaceFile: string;
  /** The folder of an empty extension, whose `index.js` runs the tests. */
  readonly suite: string;
  /** The tests reach the window through this port, to click and type as a user does. */
  readonly debuggingPort: number;
  readonly env: Record<string, string>;
}

/** The editor to test in. `run` ends when the suite does. */
export function findEditor(): { name: string; run(session: Session): Promise<void> } | undefined {
  const [codeServer, chromium, desktop] = [findCodeServer(), findChromium(), findDesktop()];
  if (codeServer && chromium && !process.env.OPLENS_VSCODE) {
    return { name: "code-server with Chromium", run: (session) => runInCodeServer(codeServer, chromium, session) };
  }
  return desktop ? { name: "desktop VS Code", run: (session) => runOnDesktop(desktop, session) } : undefined;
}

async function runInCodeServer(executable: string, chromium: string, session: Session) {
  const { host, stop } = await startCodeServer(executable, session.profile, [], session.env);
  const browser = await launchChromium(chromium, [`--remote-debugging-port=${session.debuggingPort}`]);
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    let finish;
    const finished = new Promise((resolve, reject) => {
      finish = resolve;
      page.on("crash", () => reject(new Error("The editor's page crashed."))).on("close", resolve);
    });
    // The workbench calls this when the suite's `run` ends.
    await page.exposeFunction("codeAutomationExit", finish);
    const payload = JSON.stringify([
      ["extensionDevelopmentPath", `vscode-remote://${host}${session.suite}`],
      ["extensionTestsPath", `vscode-remote://${host}${session.suite}/index.js`],
      ["skipWelcome", "true"],
    ]);
    const query = new URLSearchParams({ workspace: session.workspaceFile, payload });
    await Promise.all([page.goto(`http://${host}/?${query}`, { timeout: 300_000 }), finished]);
  } finally {
    await browser.close();
    stop();
  }
}

async function runOnDesktop(executable: string, { profile, workspaceFile, suite, debuggingPort, env }: Session) {
  const [cli] = resolveCliArgsFromVSCodeExecutablePath(executable, { reuseMachineInstall: true });
  const shell = process.platform === "win32";
  const quoted = (word: string) => (shell ? `"${word}"` : word);
  execFileSync(quoted(cli), [...profile.args, "--install-extension", profile.vsix].map(quoted), { shell });
  await runTests({
    vscodeExecutablePath: executable,
    extensionDevelopmentPath: suite,
    extensionTestsPath: `${suite}/index.js`,
    launchArgs: [workspaceFile, ...profile.args, `--remote-debugging-port=${debuggingPort}`],
    // That launcher always turns workspace trust off.
    extensionTestsEnv: { ...env, OPLENS_ALWAYS_TRUSTED: "1" },
  });
}
