import assert from "node:assert/strict";
import fc from "fast-check";
import { LimitError } from "../../../../server/src/core/errors";
import { signatureOf } from "../../../../server/src/frameworks/tensorflow/model/signature";
import { buildOpDef, refuseOpName } from "../../../../server/src/frameworks/tensorflow/spec/definition";
import { canonical, mutatedCalls, RECORDED } from "./recorded";
import { fuzzRuns } from "../../../support/fuzz";

const attr = (text) => buildOpDef("Op", [{ method: "Attr", text }]);

suite("TensorFlow op specs", () => {
  test("are accepted, refused and built as recorded from TensorFlow", () => {
    for (const { name, calls, opDef } of RECORDED) {
      const built = buildOpDef(name, calls);
      const isRefused = built.refusals.length > 0 || refuseOpName(name) !== undefined;
      assert.deepEqual(isRefused ? null : canonical(built.opDef), opDef && canonical(opDef), JSON.stringify(calls));
    }
  });

  test("a refused attr is not reported again by the arguments that use it", () => {
    const calls = [
      { method: "Attr", text: "T: {floot}" },
      { method: "Input", text: "x: T" },
    ];
    assert.deepEqual(
      buildOpDef("Op", calls).refusals.map(({ call }) => call),
      [0],
    );
  });

  test("with an unread attr, no attr is missing", () => {
    assert.deepEqual(buildOpDef("Op", [{ method: "Attr" }, { method: "Input", text: "x: N * T" }]).refusals, []);
  });

  test("an int keeps all 64 bits", () => {
    assert.deepEqual(attr("n: int = 9223372036854775807").opDef.attr[0].defaultValue, { i: "9223372036854775807" });
    assert.equal(attr("n: int = 9223372036854775808").refusals.length, 1);
  });

  test("a signature reads as the specs do", () => {
    const specs = {
      Input: ["xs: Ref(N * T)"],
      Output: ["n: int64"],
      Attr: ["N: int", "T: realnumbertype = DT_HALF", "mode: list({'a', 'b'}) = ['a']"],
    };
    const calls = Object.entries(specs).flatMap(([method, texts]) => texts.map((text) => ({ method, text })));
    assert.equal(
      signatureOf(buildOpDef("Op", calls).opDef),
      "Op(xs: Ref(N * T)) -> (n: int64)\n  N: int >= 1\n  T: realnumbertype = DT_HALF\n  mode: list({'a', 'b'}) = ['a']",
    );
  });

  test("a default that nests without end passes a limit", () => {
    assert.throws(() => attr(`f: func = ${"{ attr { value { func ".repeat(5000)}`), LimitError);
  });

  test("no mutation of a spec throws, and each fault lies inside its spec", () => {
    const property = fc.property(mutatedCalls, (calls) =>
      buildOpDef("Op", calls).refusals.every(
        ({ call, refusal: { place } }) => place.start <= place.end && place.end <= calls[call].text.length,
      ),
    );
    fc.assert(property, { seed: 1, numRuns: fuzzRuns(3000) });
  });
});
