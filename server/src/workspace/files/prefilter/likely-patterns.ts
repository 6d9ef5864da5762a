// A filter in front of the `ignore` library, which tries every pattern of a `.gitignore` on every path.
// The pattern `build/*.o` can match only a path that holds both `/build/` and `.o/`, and most paths fit no pattern at all.
import { ensure } from "../../../core/collections";
import type { IgnoreTest } from "../patterns";

/** Gives what `testFor(patterns)` gives, by trying on each path only the patterns whose fixed text it holds. */
export function withLikelyPatterns(
  patterns: readonly string[],
  testFor: (patterns: readonly string[]) => IgnoreTest,
): IgnoreTest {
  const candidates = patterns.map((pattern) => ({ pattern, parts: fixedPartsOf(pattern) }));
  const anyPart = new RegExp(candidates.map(({ parts: [longest = ""] }) => longest.replace(/\W/g, "\\$&")).join("|"));
  const tests = new Map<string, IgnoreTest>();
  return (path) => {
    const enclosed = `/${path}/`;
    if (!anyPart.test(enclosed)) return undefined;
    const isInPath = (part: string) => enclosed.includes(part);
    const likely = candidates.filter(({ parts }) => parts.every(isInPath)).map(({ pattern }) => pattern);
    return likely.length === 0 ? undefined : ensure(tests, likely.join("\n"), () => testFor(likely))(path);
  };
}

/** The pieces between a pattern's wildcards, longest first. A path that matches holds them all, with a `/` at each end. */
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
