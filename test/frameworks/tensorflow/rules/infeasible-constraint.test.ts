import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { cc, fixTitles, kernel, SCALE } from "../support";

const WRAPPER = `#define CPU(T) ${kernel('.TypeConstraint<T>("T")', "ScaleOp<T>")}`;
const CODE = "tf/infeasible-constraint";

suite(CODE, () => {
  test("is a hint for a family, a warning for a named type and an error for a stranded device", async () => {
    const [hint] = await checkFindings(
      cc(`
      ${SCALE}
      ${WRAPPER}
      TF_CALL_FLOAT_TYPES(CPU);
      //^^^ hint tf/infeasible-constraint
      CPU(uint16);
      //^^^ warning tf/infeasible-constraint
      ${kernel('.Device(DEVICE_GPU).TypeConstraint<bool>("T")')}
      //^^^ error tf/infeasible-constraint`),
    );
    assert.match(hint.message, /T = half and bfloat16\. This registration is from TF_CALL_FLOAT_TYPES/);
  });

  test("a device is not stranded while a DEFAULT kernel serves it, or a kernel is unread", () =>
    checkFindings(
      cc(`
      ${SCALE}
      ${kernel('.TypeConstraint<bool>("T")')}
      //^^^ warning tf/infeasible-constraint
      ${kernel(".Device(DEVICE_DEFAULT)")}
      REGISTER_OP("Shift").Attr("T: {float}");
      ${kernel('.TypeConstraint<bool>("T")', "K", "Shift")}
      //^^^ warning tf/infeasible-constraint
      ${kernel('.TypeConstraint<Scalar>("T")', "K", "Shift")}`),
    ));

  test("a built-in op's GPU is not stranded, since the catalog does not know it", () =>
    checkFindings(
      cc(`
      ${kernel('.Device(DEVICE_GPU).TypeConstraint<bool>("T")', "K", "Softsign")}
      //^^^ warning tf/infeasible-constraint`),
    ));

  test("two constraints on one attr intersect", async () => {
    const source = (more) => `${SCALE}\n${kernel(`.TypeConstraint<float>("T")${more}`)}`;
    const changed = await applyFix({ "a.cc": source('.TypeConstraint<double>("T")') }, CODE, /to double/);
    assert.equal(changed["a.cc"], source(""));
  });

  for (const [spec, widened] of [
    ["{float, } = DT_FLOAT", "{float, bool, } = DT_FLOAT"],
    ["realnumbertype", "{realnumbertype, bool}"],
    ["list({float})", "list({float, bool})"],
  ]) {
    test(`adds the type to "${spec}"`, async () => {
      const source = (type) => `REGISTER_OP("Scale").Attr("T: ${type}");\n${WRAPPER}\nTF_CALL_bool(CPU);`;
      assert.deepEqual(await applyFix({ "a.cc": source(spec) }, CODE, /^Add/), { "a.cc": source(widened) });
    });
  }

  test("changes a macro's argument to a type that has no kernel yet", async () => {
    const source = (type) => `${SCALE}\n${WRAPPER}\nCPU(float);\nCPU(double);\nCPU(${type});`;
    assert.deepEqual(await applyFix({ "a.cc": source("int64") }, CODE, /^Change/), { "a.cc": source("int32") });
  });

  test("a test's kernel for every type does not stand in the way of a fix", async () => {
    const titles = await fixTitles({ "a.cc": `${SCALE}\n${WRAPPER}\nCPU(half);`, "b_test.cc": kernel("") }, CODE);
    assert.deepEqual(titles.slice(0, 2), ["Add half to T in the op's definition", "Change the constraint to float"]);
  });

  test("does not allow a type for which two kernels would then clash", async () => {
    const titles = await fixTitles(
      { "a.cc": `${SCALE}\n${WRAPPER}\nCPU(float);\nTF_CALL_half(CPU);\nTF_CALL_half(CPU);` },
      CODE,
    );
    assert.deepEqual(titles, ["Remove the registration"]);
  });

  test("a built-in op has no unseen kernels on a plug-in's own device", () =>
    checkFindings(
      cc(`
      REGISTER_KERNEL_BUILDER(Name("Softmax").Device("NPU").TypeConstraint<int32>("T"), SoftmaxOp);
      //^^^ error tf/infeasible-constraint`),
    ));

  test("a kernel behind an undecided macro may serve the device", () =>
    checkFindings(
      cc(`
      ${SCALE}
      #ifdef WITH_FLOAT
      ${kernel('.TypeConstraint<float>("T")')}
      #endif
      ${kernel('.TypeConstraint<bool>("T")')}
      //^^^ warning tf/infeasible-constraint`),
    ));
});
