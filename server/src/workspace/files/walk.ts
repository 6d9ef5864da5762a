import { decode } from "../../core/text/decode";
import { messageOf } from "../../core/errors";
import type { FileSystem, FolderEntry } from "./file-system";
import { Ignores, VENDORED } from "./ignores";
import { below, childOf, isWithin } from "./paths";
import type { PathTest } from "./patterns";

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
  /** Is told of each folder that is left out for its name or link, and may hold the project's code. */
  readonly onSkipped?: (folder: string) => void;
  readonly onLink?: () => void;
  readonly log: (message: string) => void;
}

const NEVER_SOURCES = new Set([".git", "node_modules", "site-packages", "__pycache__", ".ipynb_checkpoints"]);
/** Where setuptools leaves a copy of a package. */
const BUILD_COPY = /\/build\/lib(?:\.[^/]+)?$/;
export const ENVIRONMENT_MARKERS = ["pyvenv.cfg", "conda-meta"];

/** The wanted files below a folder, less vendored and git-ignored ones. No file is found twice through a link. */
export function walk(top: string, options: WalkOptions): string[] {
  const { fileSystem, wanted, isExcluded, focus = top, takesAll, most = Infinity, onFound, onSkipped, log } = options;
  const [found, fileLinks]: [string[], string[]] = [[], []];
  const reached = [{ folder: top, real: fileSystem.realPath(top) }];
  const queue = [{ folder: top, outer: takesAll ? undefined : Ignores.at(fileSystem, top) }];
  let seen = 0;
  for (const { folder, outer } of queue) {
    const entries = entriesOf(fileSystem, folder, log);
    const hasEntry = (name: string) => entries.some((entry) => entry.name === name);
    if ((seen += entries.length) > most) break;
    if (folder !== top && ENVIRONMENT_MARKERS.some(hasEntry)) continue;
    if (folder !== top && hasEntry(".git") && isWorktree(fileSystem, folder)) {
      onSkipped?.(folder);
      continue;
    }
    const ignores = folder === top ? outer : outer?.within(folder, hasEntry);
    const inFocus = isWithin(folder, focus);

    for (const entry of entries) {
      const path = childOf(folder, entry.name);
      if (!inFocus && !isWithin(focus, path)) continue;
      const isLink = entry.kind === "link";
      const kind = isLink ? fileSystem.stat(path)?.kind : entry.kind;
      const isFolder = kind === "folder";
      if (isFolder ? NEVER_SOURCES.has(entry.name) : kind !== "file" || !wanted(path)) continue;
      const tested = isFolder ? `${path}/` : path;
      if (!takesAll && (isExcluded(tested) || ignores?.has(tested))) continue;
      if (isLink) options.onLink?.();

      if (!isFolder) {
        (isLink ? fileLinks : found).push(path);
        onFound?.();
        continue;
      }
      const real = isLink ? fileSystem.realPath(path) : undefined;
      const isReached =
        real !== undefined && reached.some((other) => isWithin(real, other.real) || isWithin(other.real, real));
      const isBuildCopy = BUILD_COPY.test(path) && !hasEntry("__init__.py");
      const isCopy = !takesAll && (entry.name === VENDORED || isBuildCopy);
      if (isReached || isCopy) onSkipped?.(path);
      else queue.push({ folder: path, outer: ignores });
      if (real !== undefined && !isReached && !isCopy) reached.push({ folder: path, real });
    }
  }
  if (fileLinks.length === 0) return found;
  const realOf = (file: string) => {
    const { folder, real } = reached.findLast((each) => isWithin(file, each.folder)) ?? { folder: top, real: top };
    return childOf(real, below(folder, file));
  };
  const taken = new Set(found.map(realOf));
  return [...found, ...fileLinks.filter((link) => taken.size < taken.add(fileSystem.realPath(link)).size)];
}

/** A second checkout of the same repository. A submodule's `.git` is a file too, but points into `modules`. */
function isWorktree(fileSystem: FileSystem, folder: string): boolean {
  const pointer = childOf(folder, ".git");
  return (
    fileSystem.stat(pointer)?.kind === "file" && /[/\\]worktrees[/\\][^/\\]+\s*$/.test(decode(fileSystem.read(pointer)))
  );
}

function entriesOf(fileSystem: FileSystem, folder: string, log: WalkOptions["log"]): readonly FolderEntry[] {
  try {
    return fileSystem.list(folder);
  } catch (error) {
    if (fileSystem.stat(folder)) log(messageOf(error));
    return [];
  }
}
