import ignore, { type Ignore } from "ignore";
import { ensure } from "../../core/collections";

/** One `.gitignore`. Trying each pattern on each path would be most of a walk's cost, so only likely ones are tried. */
export class IgnoreFile {
  private readonly patterns: readonly { readonly pattern: string; readonly parts: readonly string[] }[];
  private readonly anyPart: RegExp;
  private readonly rules = new Map<string, Ignore>();

  constructor(text: string) {
    const lines = text.split(/\r?\n/).filter((line) => line.trim() !== "" && !line.startsWith("#"));
    this.patterns = lines.map((pattern) => ({ pattern, parts: fixedPartsOf(pattern) }));
    this.anyPart = new RegExp(
      this.patterns.map(({ parts: [longest = ""] }) => longest.replace(/\W/g, "\\$&")).join("|"),
    );
  }

  /** Undefined where no pattern speaks of the path, which is relative to this file and ends in `/` for a folder. */
  ignores(path: string): boolean | undefined {
    const enclosed = `/${path}/`;
    if (!this.anyPart.test(enclosed)) return undefined;
    const isInPath = (part: string) => enclosed.includes(part);
    const likely = this.patterns.filter(({ parts }) => parts.every(isInPath)).map(({ pattern }) => pattern);
    if (likely.length === 0) return undefined;
    const rules = ensure(this.rules, likely.join("\n"), () =>
      ignore({ ignorecase: false, allowRelativePaths: true }).add(likely),
    );
    const { ignored, unignored } = rules.test(path);
    return ignored || (unignored ? false : undefined);
  }
}

/** The texts that every path has that the pattern matches, if slashes are put around the path. The longest first. */
function fixedPartsOf(pattern: string): string[] {
  const plain = pattern
    .trimEnd()
    .replace(/^!/, "")
    .replace(/\[.*\]|\\.?|\?/g, "*");
  const parts = `/${plain}/`
    .replace(/\/?\*\*\/?/g, "*")
    .replace(/\/+/g, "/")
    .split("*");
  return parts.sort((a, b) => b.length - a.length);
}
