import { execFileSync } from "node:child_process";

export function git(cwd, ...args) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  return execFileSync("git", [...identity, ...args], { cwd, stdio: "pipe", encoding: "utf8" }).trim();
}

/** Commits all that is in the folder, ignored files too. The first time, that makes it a repository with the branch `main`. */
export function commit(folder) {
  git(folder, "init", "--initial-branch=main");
  git(folder, "add", "--force", "--all");
  git(folder, "commit", "--allow-empty", "--message", "A commit");
}
