import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../../support/fixture";
import { SCALE } from "../support";

suite("tf/duplicate-op", () => {
  test("a header defines its op once for each file that includes it", async () => {
    const once = { "ops.h": SCALE, "a.cc": '#include "ops.h"\nREGISTER_OP("First");' };
    await checkFindings(once);
    const { workspace, file } = await openFixture({ ...once, "b.cc": '#include "ops.h"\nREGISTER_OP("Second");' });
    assert.deepEqual(
      workspace.findings().map(({ code, span }) => [code, span.file]),
      [["tf/duplicate-op", file("ops.h")]],
    );
  });

  test("the whole chain is removed", async () => {
    const changed = await applyFix(
      { "a.cc": SCALE, "b.cc": `int a;\n${SCALE.replaceAll(").", ")\n    .")}\nint b;\n` },
      "tf/duplicate-op",
    );
    assert.deepEqual(changed, { "b.cc": "int a;\nint b;\n" });
  });
});
