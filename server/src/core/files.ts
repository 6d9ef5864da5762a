import { ensure, firstNotBefore } from "./collections";

/** The files as a reader sees them, unsaved edits included. Paths are absolute, with `/` separators. */
export interface FileAccess {
  /** Undefined for a file that is missing or unreadable. A byte order mark is not part of the text. */
  text(file: string): string | undefined;
  exists(file: string): boolean;
  /** The workspace's files whose path ends in these whole segments, sorted. */
  withSuffix(suffix: string): readonly string[];
}

/** For what a reader can learn only from the project as a whole, such as the name that its build gives a library. */
export interface ProjectFiles extends FileAccess {
  /** The working directory, or the editor's folder. */
  readonly root: string;
  /** Every match in the workspace's files. The result is kept by the query, which must be one lasting object. */
  search(query: TextQuery): readonly TextMatch[];
  /** The version of a framework, such as `torch`, that the project runs on, where that is known. */
  versionOf(framework: string): string | undefined;
  /** Whether it is known for any. */
  readonly knowsVersions: boolean;
}

export interface TextQuery {
  readonly isWanted: (file: string) => boolean;
  /** With the flag `g`. */
  readonly pattern: RegExp;
}

export interface TextMatch {
  readonly file: string;
  readonly groups: readonly string[];
}

const shallowestByList = new WeakMap<readonly string[], Map<string, string | undefined>>();

/**
 * Of sorted paths, the one that shares most folders with `folder` and, of those, lies least deep. It looks up each folder on
 * the way to the top, so that a thousand files of one name need not each be compared with a thousand others.
 */
export function nearestPath(sorted: readonly string[], folder: string): string | undefined {
  if (sorted.length < 2) return sorted[0];
  const known = ensure(shallowestByList, sorted, () => new Map());
  for (let end = folder.length; end >= 0; end = end === 0 ? -1 : folder.lastIndexOf("/", end - 1)) {
    const prefix = `${folder.slice(0, end)}/`;
    const found = ensure<string, string | undefined>(known, prefix, () =>
      shallowest(sorted.slice(firstNotBefore(sorted, prefix), firstNotBefore(sorted, `${prefix}\uffff`))),
    );
    if (found !== undefined) return found;
  }
  return shallowest(sorted);
}

function shallowest(paths: readonly string[]): string | undefined {
  const depthOf = (path: string) => path.split("/").length;
  return paths.reduce<string | undefined>(
    (best, path) => (best === undefined || depthOf(path) < depthOf(best) ? path : best),
    undefined,
  );
}
