import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { cc, SCALE } from "../../tensorflow/support";
import { lowering, ON_CPU, ON_GPU } from "../support";

suite("xla/incompatible-registrations", () => {
  test("the order of settings does not count", () =>
    checkFindings(
      cc(`
      ${SCALE}
      ${lowering(`${ON_CPU}.IsMetadataOp().CompilationOnly()`)}
      ${lowering(`.CompilationOnly().IsMetadataOp()${ON_GPU}`)}`),
    ));

  test("a setting is copied to the lowering that lacks it", async () => {
    const source = (more) => ({
      "a.cc": `${SCALE}\n${lowering(ON_CPU + more)}\n${lowering(`${ON_GPU}.AllowStringType()`)}`,
    });
    assert.deepEqual(await applyFix(source(""), "xla/incompatible-registrations"), source(".AllowStringType()"));
  });

  test("one odd lowering between two that agree is reported once", () =>
    checkFindings(
      cc(`
      ${SCALE}
      ${lowering(ON_CPU)}
      ${lowering(`${ON_GPU}.IsMetadataOp()`)}
      //^^^ error xla/incompatible-registrations
      ${lowering(".Device(DEVICE_TPU_XLA_JIT)")}`),
    ));
});
