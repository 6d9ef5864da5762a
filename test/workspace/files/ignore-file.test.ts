import assert from "node:assert/strict";
import fc from "fast-check";
import ignore from "ignore";
import { IgnoreFile } from "../../../server/src/workspace/files/ignore-file";
import { fuzzRuns } from "../../support/fuzz";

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

suite("an ignore file", () => {
  test("trying the likely patterns gives what trying them all gives", () => {
    fc.assert(
      fc.property(fc.array(pattern, { maxLength: 5 }), fc.array(path, { minLength: 8 }), (patterns, paths) => {
        const file = new IgnoreFile(patterns.join("\n"));
        const all = ignore({ ignorecase: false }).add(patterns);
        for (const each of paths) {
          const { ignored, unignored } = all.test(each);
          assert.equal(file.ignores(each), ignored ? true : unignored ? false : undefined, each);
        }
      }),
      { seed: 5, numRuns: fuzzRuns(500) },
    );
  });
});
