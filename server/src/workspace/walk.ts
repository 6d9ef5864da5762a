import { readdirSync, readFileSync, realpathSync, type Dirent } from "node:fs";
import ignore, { type Ignore } from "ignore";
import { decode } from "../core/decode";
import { cannotRead, statOf } from "./disk";
import { ancestry, below, canonicalPath, childOf, isWithin } from "./paths";
import type { PathTest } from "./patterns";

export interface WalkOptions {
  readonly wanted: PathTest;
  readonly isExcluded: PathTest;
  /** Looks only at this file or folder, by the rules that hold on the way to it. */
  readonly focus?: string;
  /** Stops after about this many entries. */
  readonly most?: number;
  readonly log: (message: string) => void;
}

interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore;
  /** Finds a fixed part of any of its patterns. Trying the patterns themselves on each path is most of a walk's cost. */
  readonly telltale: RegExp;
}

const SKIPPED_FOLDERS = new Set([".git", "third_party", "node_modules", "site-packages", "__pycache__"]);
const ENVIRONMENT_MARKERS = new Set(["pyvenv.cfg", "conda-meta"]);

/** The wanted files below a folder, less vendored and git-ignored ones. No file is found twice through a link. */
export function walk(top: string, { wanted, isExcluded, focus = top, most = Infinity, log }: WalkOptions): string[] {
  const found: string[] = [];
  const reached = [realPath(top)];
  const queue = [{ folder: top, ignores: inheritedIgnores(top) }];
  let seen = 0;
  for (const { folder, ignores: inherited } of queue) {
    const entries = entriesOf(folder, log);
    if ((seen += entries.length) > most) break;
    if (folder !== top && entries.some((entry) => ENVIRONMENT_MARKERS.has(entry.name))) continue;
    const hasIgnoreFile = entries.some((entry) => entry.name === ".gitignore");
    const ignores = hasIgnoreFile ? [...ignoreFileIn(folder), ...inherited] : inherited;
    const inFocus = isWithin(folder, focus);

    for (const entry of entries) {
      const path = childOf(folder, entry.name);
      if (!inFocus && !isWithin(focus, path)) continue;
      const kind = entry.isSymbolicLink() ? statOf(path) : entry;
      const isFolder = kind?.isDirectory() ?? false;
      if (isFolder ? SKIPPED_FOLDERS.has(entry.name) : !kind?.isFile() || !wanted(path)) continue;
      const tested = isFolder ? `${path}/` : path;
      if (isExcluded(tested) || isIgnored(tested, ignores)) continue;
      if (entry.isSymbolicLink()) {
        const target = realPath(path);
        if (reached.some((other) => isWithin(target, other) || isWithin(other, target))) continue;
        reached.push(target);
      }
      if (isFolder) queue.push({ folder: path, ignores });
      else found.push(path);
    }
  }
  return found;
}

function entriesOf(folder: string, log: WalkOptions["log"]): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (statOf(folder)) log(cannotRead(folder, error));
    return [];
  }
}

function realPath(path: string): string {
  return statOf(path) ? canonicalPath(realpathSync(path)) : path;
}

/** The nearest `.gitignore` that speaks of a path decides. */
function isIgnored(path: string, ignores: readonly IgnoreFile[]): boolean {
  for (const { folder, rules, telltale } of ignores) {
    const relative = below(folder, path);
    if (!telltale.test(`/${relative}/`)) continue;
    const { ignored, unignored } = rules.test(relative);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** A regular expression for the pattern's longest fixed part, which every path that it matches has. */
function telltaleOf(pattern: string): string {
  const plain = pattern
    .trimEnd()
    .replace(/^!/, "")
    .replace(/\[.*\]|\\.?|\?/g, "*");
  const parts = `/${plain}/`
    .replace(/\/?\*\*\/?/g, "*")
    .replace(/\/+/g, "/")
    .split("*");
  const longest = parts.reduce((best, part) => (part.length > best.length ? part : best));
  return longest.replace(/\W/g, "\\$&");
}

/** Those of the repository above the folder. Someone who names an ignored folder wants it read. */
function inheritedIgnores(top: string): IgnoreFile[] {
  const folders = [...ancestry(top)];
  const repository = folders.findIndex((folder) => statOf(childOf(folder, ".git")));
  const ignores = folders.slice(1, repository + 1).flatMap(ignoreFileIn);
  return isIgnored(`${top}/`, ignores) ? [] : ignores;
}

function ignoreFileIn(folder: string): IgnoreFile[] {
  try {
    const lines = decode(readFileSync(childOf(folder, ".gitignore"))).split(/\r?\n/);
    const patterns = lines.filter((line) => line.trim() !== "" && !line.startsWith("#"));
    const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
    return [{ folder, rules, telltale: new RegExp(patterns.map(telltaleOf).join("|")) }];
  } catch {
    return [];
  }
}
