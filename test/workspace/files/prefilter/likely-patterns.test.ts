import assert from "node:assert/strict";
import fc from "fast-check";
import { ignoreTest } from "../../../../server/src/workspace/files/patterns";
import { withLikelyPatterns } from "../../../../server/src/workspace/files/prefilter/likely-patterns";
import { fuzzRuns } from "../../../support/fuzz";

const NAMES = ["a", "b", "ab", "a.o", "b~", "#a", "a b"];
const piece = fc.constantFrom(...NAMES, "*", "*", "?", "[ab]", "/", "/", "/**/", "\\#", "\\ ", ".");
const pattern = fc
  .tuple(
    fc.constantFrom("", "", "!", "/", "**/"),
    fc.array(piece, { minLength: 1, maxLength: 3 }),
    fc.constantFrom("", "/", "/**", " "),
  )
  .map(([start, pieces, end]) => start + pieces.join("") + end);
const path = fc
  .tuple(fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 }), fc.constantFrom("", "/"))
  .map(([names, end]) => names.join("/") + end);

suite("the filter in front of ignore patterns", () => {
  test("trying the likely patterns gives what trying them all gives", () => {
    fc.assert(
      fc.property(fc.array(pattern, { maxLength: 5 }), fc.array(path, { minLength: 8 }), (patterns, paths) => {
        const [likely, all] = [withLikelyPatterns(patterns, ignoreTest), ignoreTest(patterns)];
        for (const each of paths) assert.equal(likely(each), all(each), each);
      }),
      { seed: 5, numRuns: fuzzRuns(500) },
    );
  });
});
