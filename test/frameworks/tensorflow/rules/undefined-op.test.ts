import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { cc, kernel } from "../support";

suite("tf/undefined-op", () => {
  for (const typed of ["ZeroOut", "Lab>zero_out", "Lab>ZeroOt"]) {
    test(`changes ${typed} to the op that was meant`, async () => {
      const source = (op) => `REGISTER_OP("Lab>ZeroOut");\n${kernel("", "K", op)}`;
      assert.deepEqual(await applyFix({ "a.cc": source(typed) }, "tf/undefined-op"), { "a.cc": source("Lab>ZeroOut") });
    });
  }

  test("a definition counts in a test and in a branch that is off by assumption", () =>
    checkFindings(`
      //- a.cc
      #ifdef WITH_SCALE
      REGISTER_OP("Scale");
      #endif
      ${kernel("")}
      ${kernel("", "K", "Shift")}
      //- a_test.cc
      REGISTER_OP("Shift");`));

  test("a definition whose name is unread may be any op", () =>
    checkFindings(
      cc(`
      REGISTER_OP(OpName());
      ${kernel("")}`),
    ));

  test("nothing is claimed where only a part of TensorFlow's own tree is read", async () => {
    const tree = {
      "tensorflow/core/framework/op_kernel.cc": "",
      "tensorflow/compiler/a.cc": `REGISTER_OP("Own");\n${kernel("")}\nREGISTER_XLA_OP(Name("Scale"), X);`,
    };
    await checkFindings(tree, { paths: ["tensorflow/compiler"] });
    await assert.rejects(checkFindings(tree), /tf\/undefined-op/);
  });
});
