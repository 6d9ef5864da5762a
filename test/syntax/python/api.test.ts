import assert from "node:assert/strict";
import fc from "fast-check";
import { FRAMEWORKS } from "../../../server/src/frameworks";
import { hasMarker } from "../../../server/src/syntax/python/prefilter/skimming-project";
import { fuzzRuns } from "../../support/fuzz";

suite("a Python reader's marker", () => {
  for (const { id, python: reader } of FRAMEWORKS.filter(({ python }) => python)) {
    const { pattern: first, method, parts } = reader.marker;
    const pattern = method ? new RegExp(`${first.source}|${method.source}`) : first;
    test(`${id}: every match of its patterns is found through its parts`, () => {
      // The generator knows neither word boundaries nor lazy repeats, and anchors keep it from adding text around.
      const plain = pattern.source.replaceAll("\\b", "").replaceAll("[^]", ".").replaceAll("}?", "}");
      const matches = fc.stringMatching(new RegExp(`^(?:${plain})$`)).filter((text) => pattern.test(text));
      fc.assert(
        fc.property(matches, (text) => assert.ok(hasMarker(text, pattern, parts))),
        { seed: 1, numRuns: fuzzRuns(1000) },
      );
    });
  }
});
