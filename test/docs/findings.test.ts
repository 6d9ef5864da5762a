import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { CODES, RULES } from "../../server/src/workspace/findings/codes";

suite("docs/findings.md", () => {
  const page = readFileSync(path.join(__dirname, "../../docs/findings.md"), "utf8");
  const sections = [...page.matchAll(/^### (.*)\s+(\w+)/gm)].map(([, code, firstWord]) => ({ code, firstWord }));

  test("has a heading for each code and no other, since findings link to them", () => {
    assert.deepEqual(sections.map(({ code }) => code).sort(), CODES.toSorted());
  });

  test("opens each section with its rule's severity", () => {
    assert.deepEqual(
      Object.fromEntries(sections.map(({ code, firstWord }) => [code, firstWord.toLowerCase()])),
      Object.fromEntries([...RULES].map(([code, { severity }]) => [code, severity])),
    );
  });
});
