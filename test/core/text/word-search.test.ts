import assert from "node:assert/strict";
import fc from "fast-check";
import { WordSearch } from "../../../server/src/core/text/word-search";
import { fuzzRuns } from "../../support/fuzz";

suite("searching for many words", () => {
  test("finds each occurrence once, as a search for each word does", () => {
    const word = fc.string({ unit: fc.constantFrom("a", "b", "_", "\u4e61"), minLength: 1, maxLength: 9, size: "max" });
    fc.assert(
      fc.property(
        fc.uniqueArray(word, { minLength: 1, maxLength: 20, size: "max" }),
        fc.array(fc.nat()),
        (words, picks) => {
          const text = picks.map((pick) => words[pick % words.length]).join("");
          const found = [];
          new WordSearch(words).search(text, (each, start) => found.push(`${each} ${start}`));
          const expected = words.flatMap((each) =>
            [...text].flatMap((_, start) => (text.startsWith(each, start) ? `${each} ${start}` : [])),
          );
          assert.deepEqual(found.sort(), expected.sort());
        },
      ),
      { seed: 3, numRuns: fuzzRuns(500) },
    );
  });
});
