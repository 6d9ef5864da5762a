import assert from "node:assert/strict";
import { checkFindings } from "../../../support/fixture";
import { cc, kernel, SCALE } from "../support";

suite("tf/overridden-kernel", () => {
  test("names the winner and leads to it, even where it comes first", async () => {
    const [finding] = await checkFindings(
      cc(`
      ${SCALE}
      ${kernel('.TypeConstraint<float>("T").Priority(2)', "Fast")}
      ${kernel("", "Slow")}
      //^^^ info tf/overridden-kernel`),
    );
    assert.equal(finding.message, "On CPU, Fast runs in place of Slow for T = float. Its priority is 2, against 0.");
    assert.deepEqual(finding.fixes()[0].goTo, finding.twin);
  });
});
