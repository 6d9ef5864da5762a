import { decode } from "../../core/decode";
import { messageOf } from "../../core/errors";
import type { FileSystem, FolderEntry } from "./file-system";
import { ancestry, below, childOf, isWithin } from "./paths";
import { ignoreTest, type IgnoreTest, type PathTest } from "./patterns";

export interface WalkOptions {
  readonly fileSystem: FileSystem;
  readonly wanted: PathTest;
  readonly isExcluded: PathTest;
  /** Looks only at this file or folder, by the rules that hold on the way to it. */
  readonly focus?: string;
  /** Finds vendored and git-ignored files too. */
  readonly takesAll?: boolean;
  /** Stops after about this many entries. */
  readonly most?: number;
  readonly onFound?: () => void;
  readonly log: (message: string) => void;
}

interface Ignores {
  readonly folder: string;
  readonly test: IgnoreTest;
}

const SKIPPED_FOLDERS = new Set([".git", "node_modules", "site-packages", "__pycache__"]);
const VENDORED = "third_party";
const ENVIRONMENT_MARKERS = new Set(["pyvenv.cfg", "conda-meta"]);

/** The wanted files below a folder, less vendored and git-ignored ones. No file is found twice through a link. */
export function walk(
  top: string,
  { fileSystem, wanted, isExcluded, focus = top, takesAll, most = Infinity, onFound, log }: WalkOptions,
): string[] {
  const found: string[] = [];
  const reached = [fileSystem.realPath(top)];
  const queue = [{ folder: top, ignores: inheritedIgnores(fileSystem, top) }];
  let seen = 0;
  for (const { folder, ignores: inherited } of queue) {
    const entries = entriesOf(fileSystem, folder, log);
    if ((seen += entries.length) > most) break;
    if (folder !== top && entries.some((entry) => ENVIRONMENT_MARKERS.has(entry.name))) continue;
    const hasIgnoreFile = entries.some((entry) => entry.name === ".gitignore");
    const ignores = hasIgnoreFile ? [...ignoreFileIn(fileSystem, folder), ...inherited] : inherited;
    const inFocus = isWithin(folder, focus);

    for (const entry of entries) {
      const path = childOf(folder, entry.name);
      if (!inFocus && !isWithin(focus, path)) continue;
      const kind = entry.kind === "link" ? fileSystem.stat(path)?.kind : entry.kind;
      const isFolder = kind === "folder";
      if (isFolder ? SKIPPED_FOLDERS.has(entry.name) : kind !== "file" || !wanted(path)) continue;
      const tested = isFolder ? `${path}/` : path;
      if (!takesAll && ((isFolder && entry.name === VENDORED) || isExcluded(tested) || isIgnored(tested, ignores)))
        continue;
      if (entry.kind === "link") {
        const target = fileSystem.realPath(path);
        if (reached.some((other) => isWithin(target, other) || isWithin(other, target))) continue;
        reached.push(target);
      }
      if (isFolder) {
        queue.push({ folder: path, ignores });
      } else {
        found.push(path);
        onFound?.();
      }
    }
  }
  return found;
}

function entriesOf(fileSystem: FileSystem, folder: string, log: WalkOptions["log"]): readonly FolderEntry[] {
  try {
    return fileSystem.list(folder);
  } catch (error) {
    if (fileSystem.stat(folder)) log(messageOf(error));
    return [];
  }
}

/** The nearest `.gitignore` that speaks of a path decides. */
function isIgnored(path: string, ignores: readonly Ignores[]): boolean {
  for (const { folder, test } of ignores) {
    const ignored = test(below(folder, path));
    if (ignored !== undefined) return ignored;
  }
  return false;
}

/** Those of the repository above the folder. Someone who names an ignored folder wants it read. */
function inheritedIgnores(fileSystem: FileSystem, top: string): Ignores[] {
  const folders = [...ancestry(top)];
  const repository = folders.findIndex((folder) => fileSystem.stat(childOf(folder, ".git")));
  const ignores = folders.slice(1, repository + 1).flatMap((folder) => ignoreFileIn(fileSystem, folder));
  return isIgnored(`${top}/`, ignores) ? [] : ignores;
}

function ignoreFileIn(fileSystem: FileSystem, folder: string): Ignores[] {
  try {
    const lines = decode(fileSystem.read(childOf(folder, ".gitignore"))).split(/\r?\n/);
    const patterns = lines.filter((line) => line.trim() !== "" && !line.startsWith("#"));
    return [{ folder, test: ignoreTest(patterns) }];
  } catch {
    return [];
  }
}
