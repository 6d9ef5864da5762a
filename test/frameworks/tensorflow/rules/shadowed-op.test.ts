import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { kernel } from "../support";

suite("tf/shadowed-op", () => {
  test("the op and its kernels get the prefix that the other ops have", async () => {
    const source = (op) => `REGISTER_OP("Lab>Other");\nREGISTER_OP("${op}");\n${kernel("", "K", op)}`;
    assert.deepEqual(await applyFix({ "a.cc": source("Relu") }, "tf/shadowed-op"), { "a.cc": source("Lab>Relu") });
  });

  test("with no catalog, no name is taken", () =>
    checkFindings({ "a.cc": 'REGISTER_OP("Relu");' }, { catalog: "none" }));
});
