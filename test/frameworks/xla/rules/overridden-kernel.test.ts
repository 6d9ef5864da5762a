import assert from "node:assert/strict";
import { checkFindings } from "../../../support/fixture";
import { cc, SCALE } from "../../tensorflow/support";
import { lowering, ON_CPU } from "../support";

suite("xla/overridden-kernel", () => {
  test("says which types the backend loses, whatever the labels", async () => {
    const [{ message }] = await checkFindings(
      cc(`
      ${SCALE}
      ${lowering(`${ON_CPU}.Label("a").TypeConstraint("T", DT_INT32)`)}
      //^^^ info xla/overridden-kernel
      ${lowering("")}`),
    );
    assert.match(message, /XLA_CPU_JIT loses T = float and double/);
  });
});
