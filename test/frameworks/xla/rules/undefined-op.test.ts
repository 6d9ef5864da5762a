import assert from "node:assert/strict";
import { applyFix } from "../../../support/fixture";
import { SCALE } from "../../tensorflow/support";
import { lowering } from "../support";

suite("xla/undefined-op", () => {
  test("the name is changed to the nearest op", async () => {
    const source = (op) => ({ "a.cc": `${SCALE}\n${lowering("", "X", op)}` });
    assert.deepEqual(await applyFix(source("Scales"), "xla/undefined-op"), source("Scale"));
  });

  test("a definition is added, with the attr that the lowering constrains", async () => {
    const changed = await applyFix(
      { "a.cc": lowering('.TypeConstraint("dtype", DT_FLOAT)') },
      "xla/undefined-op",
      /REGISTER_OP/,
    );
    assert.match(changed["a.cc"], /^REGISTER_OP\("Scale"\)[^;]*\.Attr\("dtype: type"\);\n\nREGISTER_XLA_OP/);
  });
});
