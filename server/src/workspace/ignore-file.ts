import ignore, { type Ignore } from "ignore";
import { ensure } from "../core/collections";

/** One `.gitignore`. Trying each pattern on each path would be most of a walk's cost, so only likely ones are tried. */
export class IgnoreFile {
  private readonly patterns: readonly { readonly pattern: string; readonly part: string }[];
  private readonly anyPart: RegExp;
  private readonly rules = new Map<string, Ignore>();

  constructor(text: string) {
    const lines = text.split(/\r?\n/).filter((line) => line.trim() !== "" && !line.startsWith("#"));
    this.patterns = lines.map((pattern) => ({ pattern, part: fixedPartOf(pattern) }));
    this.anyPart = new RegExp(this.patterns.map(({ part }) => part.replace(/\W/g, "\\$&")).join("|"));
  }

  /** Undefined where no pattern speaks of the path, which is relative to this file and ends in `/` for a folder. */
  ignores(path: string): boolean | undefined {
    const enclosed = `/${path}/`;
    if (!this.anyPart.test(enclosed)) return undefined;
    const likely = this.patterns.filter(({ part }) => enclosed.includes(part)).map(({ pattern }) => pattern);
    const rules = ensure(this.rules, likely.join("\n"), () =>
      ignore({ ignorecase: false, allowRelativePaths: true }).add(likely),
    );
    const { ignored, unignored } = rules.test(path);
    return ignored || (unignored ? false : undefined);
  }
}

/** The longest text that every path has that the pattern matches, if slashes are put around the path. */
function fixedPartOf(pattern: string): string {
  const plain = pattern
    .trimEnd()
    .replace(/^!/, "")
    .replace(/\[.*\]|\\.?|\?/g, "*");
  const parts = `/${plain}/`
    .replace(/\/?\*\*\/?/g, "*")
    .replace(/\/+/g, "/")
    .split("*");
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
}
