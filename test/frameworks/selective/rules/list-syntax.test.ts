import assert from "node:assert/strict";
import { applyFix } from "../../../support/fixture";
import { findingsOf } from "../support";

suite("ops-list/syntax", () => {
  const repairs = [
    ["an empty file", "", "[]\n"],
    ["a trailing comma", '[["Abs", ""],\r\n]', '[["Abs", ""]\r\n]'],
    ["a trailing comma in a pair", '[["Abs", "",]]', '[["Abs", ""]]'],
    ["a missing comma", '[["Abs", ""]\n ["Neg", null]]', '[["Abs", ""],\n ["Neg", null]]'],
    ["a missing comma in a pair", '[["Abs" ""]]', '[["Abs", ""]]'],
    ["a comment", '[["Abs", ""]// old\n]', '[["Abs", ""]\n]'],
    ["an entry with no kernel", '[["Abs"]]', '[["Abs", ""]]'],
    ["a bare name", '["Abs"]', '[["Abs", ""]]'],
  ];
  for (const [title, broken, mended] of repairs) {
    test(`mends ${title}`, async () => {
      assert.deepEqual(await applyFix({ "a.ops_list": broken }, "ops-list/syntax"), { "a.ops_list": mended });
    });
  }

  const faults = [
    ["an object", '{"Abs": "AbsOp"}', /is a JSON list/],
    ["a triple", '[["Abs", "", ""]]', /must be a pair of strings/],
    ["a number", '[["Abs", 1]]', /must be a pair of strings/],
    ["Python's quotes", "[['Abs', ''], ['Neg', '']]", /straight double quotes/],
    ["a no-break space", '[["Abs",\u00a0""]]', /U\+00A0/],
    ["an unclosed string", '[["Abs, ""],\n["Neg", ""]]', /never closed/],
    ["a cut list", '[["Abs", ""], ["Neg"', /breaks off/],
    ["a second list", '[["Abs", ""]]\n[["Neg", ""]]', /does not belong/],
  ];
  for (const [title, text, message] of faults) {
    test(`reports ${title} once, with no fix`, async () => {
      const [finding, ...others] = await findingsOf({ "my_ops_list.json": text });
      assert.deepEqual([finding.code, finding.fixes, others], ["ops-list/syntax", [], []]);
      assert.match(finding.message, message);
    });
  }

  test("the entries before a fault are still judged", async () => {
    const findings = await findingsOf({ "a.ops_list": '[["Softmux", ""], oops' });
    assert.deepEqual(
      findings.map(({ code }) => code),
      ["ops-list/unknown-op", "ops-list/syntax"],
    );
  });

  test("a name in capitals counts", async () => {
    assert.equal((await findingsOf({ "MODEL_OPS_LIST.JSON": "{" }))[0].code, "ops-list/syntax");
  });

  test("other JSON is left alone", async () => {
    assert.deepEqual(await findingsOf({ "ops.json": "{", "ops_list/notes.txt": "hello" }), []);
  });
});
