// Holds calls, imports, readiness and schema changes to what PyTorch 2.14.1 did with each, as recorded in `test/recorded/`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { readinessOf } from "../../../server/src/workspace/queries/readiness";
import { changesOf } from "../../support/changes";
import { openFixture } from "../../support/fixture";
import { refusedCalls } from "./calls";

function casesOf(name) {
  return JSON.parse(gunzipSync(readFileSync(path.join(__dirname, `../../recorded/${name}.json.gz`))).toString()).cases;
}

suite("what PyTorch was recorded to do", () => {
  test("a call has an error exactly where PyTorch refused it", async () => {
    const cases = casesOf("torch_calls").filter(({ verdict }) => verdict !== "either");
    const refused = await refusedCalls(cases);
    assert.deepEqual(
      cases.filter(({ verdict }, at) => refused[at] !== (verdict === "refused")),
      [],
    );
  });

  test("a module has an error exactly where importing it raised", async () => {
    const wrong = [];
    for (const { name, source, raises } of casesOf("torch_imports")) {
      const { workspace } = await openFixture({ "ops.py": source });
      if (workspace.findings().some(({ severity }) => severity === "error") !== Boolean(raises)) wrong.push(name);
    }
    assert.deepEqual(wrong, []);
  });

  test("a changed schema is breaking exactly where it was not backward compatible", async () => {
    const cases = casesOf("torch_schema_changes");
    const [before, after] = ["old", "new"].map((side) => ({
      "ops.cpp": `TORCH_LIBRARY(demo, m) { ${cases.map((each) => `m.def(${JSON.stringify(each[side])});`).join("\n")} }`,
    }));
    const verdicts = new Map((await changesOf(before, after)).map(({ op, breaking }) => [op, breaking]));
    assert.deepEqual(
      cases.filter(({ compatible }, at) => verdicts.get(`demo::op${at}`) !== !compatible),
      [],
    );
  });

  test("readiness says what compiling and a backward pass did", async () => {
    const cases = casesOf("torch_readiness");
    const { workspace } = await openFixture(Object.fromEntries(cases.map(({ source }, at) => [`m${at}.py`, source])));
    const rows = new Map(readinessOf(workspace)[0].rows.map(({ op, verdicts }) => [op, verdicts]));
    const wrong = cases.flatMap((each) =>
      ["compile", "backward"].flatMap((need) => {
        const { state } = rows.get(each.op)[need];
        const isRight =
          !each[need] || state === each[need] || (state === "unknown" && each.mayBeUnknown.includes(need));
        return isRight ? [] : [`${each.op} ${need}: ${state}, not ${each[need]}`];
      }),
    );
    assert.deepEqual(wrong, []);
  });
});
