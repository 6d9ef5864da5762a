import assert from "node:assert/strict";
import { applyFix } from "../../../support/fixture";
import { lowering } from "../support";

suite("xla/unknown-attr", () => {
  test("an attr that is no type is changed to the op's type attr", async () => {
    const source = (attr) => ({
      "a.cc": `REGISTER_OP("Scale").Attr("T: int").Attr("dtype: type");\n${lowering(`.TypeConstraint("${attr}", DT_FLOAT)`)}`,
    });
    assert.deepEqual(await applyFix(source("T"), "xla/unknown-attr"), source("dtype"));
  });
});
