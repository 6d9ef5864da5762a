import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { CODES } from "../../server/src/workspace/findings/codes";
import { packagedFile } from "../../server/src/workspace/files/paths";

suite("docs/findings.md", () => {
  test("has a heading for each code and no other, since findings link to them", () => {
    const headings = readFileSync(packagedFile("docs/findings.md"), "utf8").match(/(?<=^### ).*/gm);
    assert.deepEqual([...headings].sort(), Object.keys(CODES).sort());
  });
});
