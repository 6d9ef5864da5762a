import assert from "node:assert/strict";
import fc from "fast-check";
import { FRAMEWORKS } from "../../../server/src/frameworks";
import { Api } from "../../../server/src/syntax/python/api";
import { fuzzRuns } from "../../support/fuzz";

suite("a Python reader's marker", () => {
  for (const { id, python: reader } of FRAMEWORKS.filter(({ python }) => python)) {
    test(`${id}: every match of its pattern is found through its parts`, () => {
      const { pattern } = reader.marker;
      const api = new Api([reader]);
      // The generator knows neither word boundaries nor lazy repeats, and anchors keep it from adding text around.
      const plain = pattern.source.replaceAll("\\b", "").replaceAll("[^]", ".").replaceAll("}?", "}");
      const matches = fc.stringMatching(new RegExp(`^(?:${plain})$`)).filter((text) => pattern.test(text));
      fc.assert(
        fc.property(matches, (text) => assert.ok(api.isUsedIn(Buffer.from(text)))),
        { seed: 1, numRuns: fuzzRuns(1000) },
      );
    });
  }
});
