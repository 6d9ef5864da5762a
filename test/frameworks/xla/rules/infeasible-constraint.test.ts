import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { cc, SCALE } from "../../tensorflow/support";
import { lowering } from "../support";

suite("xla/infeasible-constraint", () => {
  test("one backend with a kernel, or with unknown types, is enough", () =>
    checkFindings(
      cc(`
      REGISTER_XLA_BACKEND("NPU_JIT", {DT_HALF}, nullptr);
      ${SCALE}
      ${lowering("")}
      REGISTER_OP("Tag").Attr("T: {string}");
      ${lowering(".Device(DEVICE_TPU_XLA_JIT)", "X", "Tag")}`),
    ));

  test("the types are changed, or allowed", async () => {
    const source = (calls) => ({ "a.cc": `REGISTER_OP("Scale").Attr("T: {string, float}");\n${lowering(calls)}` });
    const broken = source('.TypeConstraint("T", DT_STRING)');
    assert.deepEqual(
      await applyFix(broken, "xla/infeasible-constraint", /Change/),
      source('.TypeConstraint("T", DT_FLOAT)'),
    );
    assert.deepEqual(
      await applyFix(broken, "xla/infeasible-constraint", /Add/),
      source('.TypeConstraint("T", DT_STRING).AllowStringType()'),
    );
  });
});
