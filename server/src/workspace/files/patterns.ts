import ignore from "ignore";
import { below, isWithin } from "./paths";

/** Takes an absolute path, with a final `/` for a folder. */
export type PathTest = (path: string) => boolean;

/** Patterns as in a `.gitignore` that stands in `folder`. */
export function matching(folder: string, patterns: readonly string[]): PathTest {
  if (patterns.length === 0) return () => false;
  const rules = ignore({ allowRelativePaths: true }).add(patterns.map((pattern) => pattern.replace(/^\.\//, "/")));
  return (path) => isWithin(path, folder) && below(folder, path) !== "" && rules.ignores(below(folder, path));
}

/** The pattern that matches just this file. */
export function patternFor(folder: string, file: string): string {
  return `/${below(folder, file).replace(/[*?[\]\\]/g, "\\$&")}`;
}

/**
 * Whether a `.gitignore` ignores a path (true), takes it back with `!` (false), or does not speak of it (undefined).
 * The path is relative to the file's folder, and ends in `/` for a folder.
 */
export type IgnoreTest = (path: string) => boolean | undefined;

export function ignoreTest(patterns: readonly string[]): IgnoreTest {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  return (path) => {
    const { ignored, unignored } = rules.test(path);
    return ignored || (unignored ? false : undefined);
  };
}
