import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

suite("ops-list/duplicate-entry", () => {
  test("a repeat counts within one list, with null as no class", () =>
    checkFindings(`
      //- a.ops_list
      [["Const", ""], ["Const", "ConstantOp"],
       ["Const", null]]
      #^^^^^^^^^^^^^^^ hint ops-list/duplicate-entry
      //- b.ops_list
      [["Const", ""]]
    `));

  test("removing the last entry leaves no comma behind", async () => {
    const files = { "a.ops_list": '[\n  ["NoOp", "NoOp"],\n  ["NoOp", " NoOp"]\n]\n' };
    assert.deepEqual(await applyFix(files, "ops-list/duplicate-entry"), { "a.ops_list": '[\n  ["NoOp", "NoOp"]\n]\n' });
  });
});
