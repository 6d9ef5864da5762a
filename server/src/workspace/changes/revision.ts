// Asks git how a revision differs from the working tree. It uses only commands that write nothing, not even the index.
import { UserError } from "../../core/errors";
import { disk } from "../files/disk";
import { git } from "../files/git";
import { VENDORED } from "../files/ignores";
import { canonicalPath, childOf, folderOf, isWithin } from "../files/paths";

/** Plain data, so that it can go to another thread. */
export interface Revision {
  /** As the user wrote it. */
  readonly name: string;
  readonly commit: string;
  /** By real path, each file that may differ from the working tree: the revision's version, or null where it has none. */
  readonly edits: ReadonlyMap<string, StoredFile | null>;
}

export interface StoredFile {
  readonly repository: string;
  readonly id: string;
  /** Its content is then the link's target. */
  readonly isLink: boolean;
}

const [ABSENT, LINK, SUBMODULE] = ["000000", "120000", "160000"];

/** Of the repository that holds the paths. Throws `UserError` where there is none, or it lacks the revision. */
export function findRevision(
  name: string,
  { root, paths, log }: { root: string; paths: readonly string[]; log: (message: string) => void },
): Revision {
  const given = paths.map((path) => canonicalPath(path, root)).filter((path) => disk.stat(path));
  const [start = root] = given.map((path) => (disk.stat(path)?.kind === "folder" ? path : folderOf(path)));
  if (paths.length === 0) throw new UserError("there is no folder to compare");
  const repository = repositoryOf(start);
  const outside = given.find((path) => !isWithin(disk.realPath(path), repository));
  if (outside !== undefined) throw new UserError(`${outside} lies outside the git repository ${repository}`);
  const commit = commitNamed(name, repository);
  if (commit !== undefined) return { name, commit, edits: new Map(editsIn(repository, commit, log)) };
  const isShallow = ask(repository, ["rev-parse", "--is-shallow-repository"]).trim() === "true";
  throw new UserError(
    isShallow
      ? `this shallow clone lacks the revision "${name}"; fetch it, or the whole history with \`git fetch --unshallow\``
      : `there is no revision "${name}" in ${repository}`,
  );
}

/** The contents by id, in one call of git for each repository. One that a partial clone lacks is left out. */
export function readStored(files: readonly StoredFile[]): Map<string, Buffer> {
  const contents = new Map<string, Buffer>();
  for (const repository of new Set(files.map((file) => file.repository))) {
    const ids = files.filter((file) => file.repository === repository).map(({ id }) => id);
    const { stdout } = git(repository, ["cat-file", "--batch"], { input: `${ids.join("\n")}\n` });
    for (let at = 0, end; (end = stdout?.indexOf("\n", at) ?? -1) >= 0;) {
      const [id = "", type, size] = stdout.toString("latin1", at, end).split(" ");
      at = end + 1;
      if (type !== "blob") continue;
      contents.set(id, stdout.subarray(at, at + Number(size)));
      at += Number(size) + 1;
    }
  }
  return contents;
}

function repositoryOf(folder: string): string {
  const { status, stdout, stderr, error } = git(folder, ["rev-parse", "--show-toplevel"]);
  if (error) throw new UserError(`a revision is read with git, which cannot be run: ${error.message}`);
  if (status === 0) return disk.realPath(canonicalPath(stdout.toString().replace(/\r?\n$/, "")));
  if (stderr.includes("not a git repository")) throw new UserError(`${folder} is not in a git repository`);
  throw gitFailure(stderr);
}

/** `main...` and `main...HEAD` mean the commit at which the branch left `main`, as they do to `git diff`. */
function commitNamed(name: string, repository: string): string | undefined {
  const resolve = (revision: string) => {
    // In two steps, since a suffix would become a part of the pattern in `:/text`.
    const verify = (text: string) =>
      git(repository, ["rev-parse", "--verify", "--quiet", "--end-of-options", text]).stdout.toString().trim();
    const object = verify(revision);
    return (/^\w+$/.test(object) && verify(`${object}^{commit}`)) || undefined;
  };
  const base = /^(.+)\.\.\.(?:HEAD)?$/.exec(name)?.[1];
  if (base === undefined) return resolve(name);
  const commit = resolve(base);
  return commit && (git(repository, ["merge-base", commit, "HEAD"]).stdout.toString().trim() || undefined);
}

function* editsIn(
  repository: string,
  commit: string,
  log: (message: string) => void,
): Iterable<[string, StoredFile | null]> {
  // An untracked repository is listed as a folder. It has a history of its own, and counts as unchanged.
  const untracked = ask(repository, ["ls-files", "-z", "--others", "--exclude-standard"]).split("\0");
  for (const path of untracked) if (path !== "" && !path.endsWith("/")) yield [childOf(repository, path), null];

  const args = ["diff-index", "--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty", commit, "--"];
  const records = ask(repository, args, withoutFilters(repository));
  for (const [, mode, modeNow, id = "", path = ""] of records.matchAll(/:(\d+) (\d+) (\w+) \w+ \w+\0([^\0]+)\0/g)) {
    const file = childOf(repository, path);
    // A sparse checkout leaves out files that are not deleted.
    if (modeNow !== ABSENT && !disk.stat(file) && !disk.isLink(file)) continue;
    if (mode === ABSENT) yield [file, null];
    else if (mode !== SUBMODULE) yield [file, { repository, id, isLink: mode === LINK }];
    else if (disk.stat(childOf(file, ".git")) && commitNamed(id, file)) yield* editsIn(file, id, log);
    else if (!path.split("/").includes(VENDORED) && (modeNow === ABSENT || disk.stat(childOf(file, ".git"))))
      log(`the submodule ${path} is not compared, since its commit ${id.slice(0, 10)} is not here`);
  }
}

/** To compare a file that was just written, git would run the filter programs that the repository's settings name. */
function withoutFilters(repository: string): Record<string, string> {
  const { stdout } = git(repository, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]);
  const keys = stdout.toString().split("\0").filter(Boolean);
  return Object.fromEntries(keys.map((key) => [key, key.endsWith(".required") ? "false" : ""]));
}

function ask(repository: string, args: readonly string[], settings?: Record<string, string>): string {
  const { status, stdout, stderr, error } = git(repository, args, { settings });
  if (status !== 0) throw gitFailure(error?.message ?? stderr);
  return stdout.toString();
}

function gitFailure(stderr: Buffer | string): UserError {
  const [line = ""] = stderr.toString().trim().split("\n");
  return new UserError(`git failed: ${line.replace(/^fatal: /, "")}`);
}
