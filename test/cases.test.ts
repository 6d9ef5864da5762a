import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { sentencesOf } from "../server/src/core/text/wording";
import { offeredFixes } from "../server/src/workspace/queries/edits/fixes";
import { applyEdits, assertMended, lineOf, openFolder, scratchFolder } from "./support/fixture";

const CASES = path.join(__dirname, "cases");
const LONGEST_FIRST_SENTENCE = 100;
const isLoud = ({ severity }) => severity === "error" || severity === "warning";
/** Only the author can say how these are mended, and the other party is the framework itself or a missing kernel. */
const WITHOUT_FIX = /duplicate-(gradient|decomposition)|gradient-without-kernel|no-lowering/;
const needsFix = (finding) => isLoud(finding) && !WITHOUT_FIX.test(finding.code);

/** Each case is a reported fault, with `broken/` and `fixed/` files and what the real framework did with them. */
suite("cases", () => {
  const expectations = readdirSync(CASES, { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith("expect.json"),
  );
  for (const name of expectations.map((file) => path.dirname(file)).sort()) {
    const { args = [], findings: wanted = [] } = JSON.parse(
      readFileSync(path.join(CASES, name, "expect.json"), "utf8"),
    );
    const valuesOf = (flag) => args.filter((_, index) => args[index - 1] === flag);
    const open = async (side) => {
      const root = scratchFolder();
      cpSync(path.join(CASES, name, side), root, { recursive: true });
      const options = { defines: valuesOf("-D"), undefines: valuesOf("-U"), includePaths: valuesOf("-I") };
      return { root, workspace: await openFolder(root, options) };
    };
    const hasFault = existsSync(path.join(CASES, name, "broken"));

    test(name, async () => {
      if (hasFault) assertFindings(await open("broken"), wanted);
      assertFindings(await open("fixed"), hasFault ? [] : wanted);
    });

    if (!hasFault) continue;
    test(`${name}: every offered edit mends its finding`, async () => {
      const offers = (workspace) =>
        workspace
          .findings()
          .filter(isLoud)
          .flatMap((finding) =>
            offeredFixes(workspace, finding)
              .filter((fix) => fix.edits.length > 0)
              .map((fix) => ({ finding, fix })),
          );
      const first = (await open("broken")).workspace;
      const count = offers(first).length;
      assert.ok(
        count > 0 || !wanted.some(needsFix) || first.findings().some((each) => each.fixes?.().length),
        "no fix is offered",
      );
      for (let index = 0; index < count; index++) {
        const { root, workspace } = await open("broken");
        const [before, { finding, fix }] = [workspace.findings(), offers(workspace)[index]];
        await applyEdits(workspace, root, fix.edits);
        assertMended(before, workspace.findings(), finding.code, fix.title);
      }
    });
  }
});

function assertFindings({ root, workspace }, wanted) {
  const found = workspace.findings().map((finding) => ({
    ...finding,
    file: path.posix.relative(root, finding.span.file),
    line: lineOf(finding.span),
  }));
  const matches = (finding, { code, severity, at }) =>
    finding.code === code &&
    finding.severity === severity &&
    at.some(({ file, lines }) => finding.file === file && lines[0] <= finding.line && finding.line <= lines[1]);
  // Each expectation accounts for one finding, so a second one of its code is unexpected.
  const unclaimed = new Set(found);
  const missed = wanted.filter((each) => !unclaimed.delete([...unclaimed].find((finding) => matches(finding, each))));
  const unexpected = [...unclaimed].filter(isLoud);
  const longWinded = found
    .map(({ message }) => sentencesOf(message)[0])
    .filter((first) => first.length > LONGEST_FIRST_SENTENCE || first.includes("→"));
  assert.deepEqual(longWinded, []);
  assert.deepEqual(
    {
      missed: missed.map(({ severity, code }) => `${severity} ${code}`),
      unexpected: unexpected.map(({ file, line, code, message }) => `${file}:${line} ${code}: ${message}`),
    },
    { missed: [], unexpected: [] },
  );
}
