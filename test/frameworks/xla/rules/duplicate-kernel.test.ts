import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { cc, SCALE } from "../../tensorflow/support";
import { lowering, ON_CPU, ON_GPU } from "../support";

suite("xla/duplicate-kernel", () => {
  test("device lists must not overlap, unless the labels differ", () =>
    checkFindings(
      cc(`
      ${SCALE}
      ${lowering(ON_CPU)}
      ${lowering(ON_GPU)}
      ${lowering(`${ON_GPU}.Label("other")`)}
      ${lowering(".Device({DEVICE_CPU_XLA_JIT, DEVICE_GPU_XLA_JIT})")}
      //^^^ error xla/duplicate-kernel`),
    ));

  test("lowerings split by type are merged, or one is given a backend", async () => {
    const of = (types, more = "") => `${lowering(`.TypeConstraint("T", ${types})${more}`)}\n`;
    const broken = { "a.cc": `${SCALE}\n${of("DT_FLOAT")}${of("DT_INT32")}` };
    assert.deepEqual(await applyFix(broken, "xla/duplicate-kernel", /Merge/), {
      "a.cc": `${SCALE}\n${of("{DT_FLOAT, DT_INT32}")}`,
    });
    assert.deepEqual(await applyFix(broken, "xla/duplicate-kernel", /GPU/), {
      "a.cc": `${SCALE}\n${of("DT_FLOAT")}${of("DT_INT32", ON_GPU)}`,
    });
  });
});
