import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { SCALE } from "../support";

suite("tf/duplicate-op", () => {
  test("a header that two files include defines its op once", () =>
    checkFindings({
      "ops.h": SCALE,
      "a.cc": '#include "ops.h"\nREGISTER_OP("First");',
      "b.cc": '#include "ops.h"\nREGISTER_OP("Second");',
    }));

  test("the whole chain is removed", async () => {
    const changed = await applyFix(
      { "a.cc": SCALE, "b.cc": `int a;\n${SCALE.replaceAll(").", ")\n    .")}\nint b;\n` },
      "tf/duplicate-op",
    );
    assert.deepEqual(changed, { "b.cc": "int a;\nint b;\n" });
  });
});
