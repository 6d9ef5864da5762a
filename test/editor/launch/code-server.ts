import { execFileSync, spawn } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import type { Profile } from "./profile";

/** Installs the packaged extension and serves VS Code on a free local port, until `stop` or this process's end. */
export async function startCodeServer(executable: string, profile: Profile, args: string[] = [], variables = {}) {
  const env = {
    ...process.env,
    ...variables,
    // conda-forge's launcher expects the Node that was installed beside it.
    PATH: `${dirname(executable)}${delimiter}${process.env.PATH}`,
    EXTENSIONS_GALLERY: "{}",
    XDG_CONFIG_HOME: profile.folder,
    XDG_DATA_HOME: profile.folder,
  };
  const common = [...profile.args, "--config", join(profile.folder, "code-server.yaml")];
  execFileSync(executable, [...common, "--install-extension", profile.vsix], { env, stdio: "pipe" });

  const local = ["--auth", "none", "--bind-addr", "127.0.0.1:0"];
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  const server = spawn(executable, [...common, ...local, ...quiet, ...args], { env, detached: true });
  let output = "";
  server.stderr.on("data", (data) => (output += data));

  function stop() {
    process.off("exit", stop);
    // The whole group, which holds the extension host and the language server too.
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
  }
  process.on("exit", stop);

  const host = await new Promise<string>((resolve, reject) => {
    server.on("error", reject).on("exit", () => reject(new Error(`code-server ended:\n${output}`)));
    server.stdout.on("data", (data) => {
      const address = /listening on http:\/\/([\d.:]+)/.exec((output += data));
      if (address) resolve(address[1]);
    });
  });
  return { host, stop };
}
