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
