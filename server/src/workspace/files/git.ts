import { spawnSync, type SpawnSyncReturns } from "node:child_process";
import { homedir } from "node:os";

/** A commit hook sets these for its own repository, and a nested one must not inherit them. */
const REPOSITORY_VARIABLES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** A partial clone would fetch what it lacks. The first forbids that, and the second does so for an older git. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

/** Runs git in a folder. `settings` win over the repository's own. */
export function git(
  folder: string,
  args: readonly string[],
  { input, settings = {} }: { input?: string; settings?: Readonly<Record<string, string>> } = {},
): SpawnSyncReturns<Buffer> {
  // The names come from the repository and may hold a `=`, which `-c` would take for their end.
  const values = Object.entries(settings).map(([key, value], at) => ({ key, value, variable: `OPLENS_GIT_${at}` }));
  const overrides = values.map(({ key, variable }) => `--config-env=${key}=${variable}`);
  const variables = Object.fromEntries(values.map(({ variable, value }) => [variable, value]));
  // A repository's own settings could name a program as its file monitor.
  return spawnSync("git", ["-c", "core.fsmonitor=false", ...overrides, "--literal-pathspecs", "-C", folder, ...args], {
    // Windows looks for a program in the working directory first, so that must not be the user's folder.
    cwd: homedir(),
    env: { ...process.env, ...REPOSITORY_VARIABLES, ...OFFLINE, ...variables, LC_ALL: "C" },
    input,
    maxBuffer: 2 ** 31,
    timeout: 60_000,
    windowsHide: true,
  });
}

/** See `FileSystem.ignoredByGit`. */
export function ignoredByGit(folder: string, entries: readonly string[] = []): string[] | undefined {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", ...entries];
  const { status, stdout } = git(folder, args);
  const paths = status === 0 ? stdout.toString().split("\0").filter(Boolean) : undefined;
  // Someone who names an ignored folder wants it read.
  return paths?.includes("./") ? undefined : paths;
}
