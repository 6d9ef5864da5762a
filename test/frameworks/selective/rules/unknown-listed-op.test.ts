import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { findingsOf } from "../support";

suite("ops-list/unknown-op", () => {
  test("an unknown op's class is not checked as well", () =>
    checkFindings(`
      //- a.ops_list
      [["Placeholdr", "Anything"], ["_Recv", "RecvOp"]]
      # ^^^^^^^^^^^^ warning ops-list/unknown-op
    `));

  test("changes to the nearest op", async () => {
    const changed = await applyFix({ "a.ops_list": '[["Placeholdr", ""]]' }, "ops-list/unknown-op");
    assert.deepEqual(changed, { "a.ops_list": '[["Placeholder", ""]]' });
  });

  test("says nothing where a definition's name is unread", async () => {
    assert.deepEqual(await findingsOf({ "a.ops_list": '[["Taper", ""]]', "op.cc": "REGISTER_OP(MakeName());" }), []);
  });
});
