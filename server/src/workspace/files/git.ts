import { spawnSync } from "node:child_process";
import { homedir } from "node:os";

/** A commit hook sets these for its own repository, and a nested one must not inherit them. */
const REPOSITORY_VARIABLES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** See `FileSystem.ignoredByGit`. */
export function ignoredByGit(folder: string, entries: readonly string[] = []): string[] | undefined {
  // A repository's own settings could name a program as its file monitor, and listing files runs no other.
  const args = [
    "-c",
    "core.fsmonitor=false",
    "--literal-pathspecs",
    "-C",
    folder,
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
    "--",
    ...entries,
  ];
  // Windows looks for a program in the working directory first, so that must not be the user's folder.
  const options = {
    cwd: homedir(),
    env: { ...process.env, ...REPOSITORY_VARIABLES },
    maxBuffer: 2 ** 28,
    timeout: 60_000,
  };
  const { status, stdout } = spawnSync("git", args, { ...options, encoding: "utf8", windowsHide: true });
  const paths = status === 0 ? stdout.split("\0").filter((path) => path !== "") : undefined;
  // Someone who names an ignored folder wants it read.
  return paths?.includes("./") ? undefined : paths;
}
