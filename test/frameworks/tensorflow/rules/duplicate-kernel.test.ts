import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../../support/fixture";
import { cc, fixTitles, kernel, SCALE } from "../support";

const ANY = 'REGISTER_OP("Scale").Attr("T: type").Attr("U: type");';
const WRAPPER = `#define CPU(T) ${kernel('.TypeConstraint<T>("T")', "ScaleOp<T>")}`;
const CODE = "tf/duplicate-kernel";

suite(CODE, () => {
  test("one macro use is reported once, with its types and both macro paths", async () => {
    const [{ message }] = await checkFindings(
      cc(`
      ${ANY}
      ${WRAPPER}
      TF_CALL_NUMBER_TYPES(CPU);
      TF_CALL_GPU_ALL_TYPES(CPU);
      //^^^^^^^^^^^^^^^^^^^ error tf/duplicate-kernel`),
    );
    assert.match(
      message,
      /half, bfloat16, float, double, complex64 and complex128\. This registration is from TF_CALL_GPU_ALL_TYPES → CPU/,
    );
    assert.match(message, /other is from TF_CALL_NUMBER_TYPES → CPU/);
  });

  test("constraints on different attrs overlap, and spellings of one type are one type", () =>
    checkFindings(
      cc(`
      ${ANY}
      ${kernel('.TypeConstraint<long long>("T")')}
      ${kernel('.TypeConstraint<float>("T").TypeConstraint<bool>("U")')}
      ${kernel('.TypeConstraint<::tensorflow::int64>("T").TypeConstraint<float>("U")')}
      //^^^ error tf/duplicate-kernel
      ${kernel('.TypeConstraint<Eigen::half>("U")')}
      //^^^ error tf/duplicate-kernel`),
    ));

  test("a label, a device or an arm of an #if tells kernels apart", () =>
    checkFindings(
      cc(`
      ${SCALE}
      ${kernel('.Label("slow")')}
      ${kernel('.Device("NPU")')}
      #if GOOGLE_CUDA
      ${kernel("")}
      #else
      ${kernel("")}
      #endif`),
    ));

  test("priority does not tell DEFAULT kernels apart", () =>
    checkFindings(
      cc(`
      ${SCALE}
      ${kernel(".Device(DEVICE_DEFAULT)")}
      ${kernel(".Device(DEVICE_DEFAULT).Priority(1)")}
      //^^^ error tf/duplicate-kernel`),
    ));

  test("kernels that meet only at a type that the op refuses never clash", () =>
    checkFindings(
      cc(`
      ${SCALE}
      ${kernel('.TypeConstraint("T", {DT_FLOAT, DT_HALF})')}
      ${kernel('.TypeConstraint("T", {DT_DOUBLE, DT_HALF})')}`),
    ));

  test("a test's twin is a hint, and does not hide the main files' clash", () =>
    checkFindings(`
      //- a.cc
      ${SCALE}
      ${kernel("")}
      //- b_test.cc
      ${kernel("")}
      //^^^ hint tf/duplicate-kernel
      //- c.cc
      ${kernel("")}
      //^^^ error tf/duplicate-kernel`));

  test("the line that repeats a type is removed, wherever it stands", async () => {
    const changed = await applyFix({ "a.cc": `${ANY}\n${WRAPPER}\nCPU(float);\nTF_CALL_FLOAT_TYPES(CPU);\n` }, CODE);
    assert.equal(changed["a.cc"], `${ANY}\n${WRAPPER}\nTF_CALL_FLOAT_TYPES(CPU);\n`);
  });

  test("a repeated type is removed from a list", async () => {
    const source = (types) =>
      `${SCALE}\n${kernel('.TypeConstraint("T", {DT_FLOAT, DT_INT32})')}\n${kernel(`.TypeConstraint("T", ${types})`)}`;
    assert.deepEqual(await applyFix({ "a.cc": source("{DT_DOUBLE, DT_FLOAT}") }, CODE), {
      "a.cc": source("DT_DOUBLE"),
    });
  });

  test("a repeated type is removed from a macro that counts its types", async () => {
    const source = (name, types) => ({ "a.cc": `${SCALE}\n${name}(UnaryOp, CPU, "Scale", functor::abs, ${types});` });
    assert.deepEqual(
      await applyFix(source("REGISTER3", "float, int32, float"), CODE),
      source("REGISTER2", "float, int32"),
    );
  });

  test("a plug-in's own DEVICE_GPU is not TensorFlow's", async () => {
    const identity = kernel('.Device(DEVICE_GPU).TypeConstraint<float>("T")', "K", "Identity");
    await checkFindings({
      "devices.h": 'constexpr char DEVICE_GPU[] = "XPU";',
      "a.cc": `#include "devices.h"\n${identity}`,
    });
    await assert.rejects(checkFindings({ "a.cc": identity }), /duplicate-kernel/);
  });

  test("TensorFlow's own kernel is overridden by a priority, inside the macro", async () => {
    const source = (more) =>
      `#define CPU(T) ${kernel(`.TypeConstraint<T>("T")${more}`, "Fast<T>", "Softsign")}\nCPU(float);`;
    assert.deepEqual(await applyFix({ "a.cc": source("") }, CODE), { "a.cc": source(".Priority(1)") });
  });

  test("a use that also makes other code is not offered for removal", async () => {
    const titles = await fixTitles(
      {
        "a.cc": `${SCALE}\n#define BOTH(T, C) class C {}; ${kernel('.TypeConstraint<T>("T")', "C")}\nBOTH(float, A)\nBOTH(float, B)`,
      },
      CODE,
    );
    assert.deepEqual(titles, ["Go to the other kernel"]);
  });

  test("one clash is found among 10,000 kernels of one op", async () => {
    const at = (n) => kernel(`.AttrConstraint("a", ${n % 100}).AttrConstraint("b", ${Math.floor(n / 100)})`);
    const lines = [
      'REGISTER_OP("Scale").Attr("a: int").Attr("b: int");',
      ...Array.from({ length: 10_000 }, (_, n) => at(n)),
      at(4217),
    ];
    const { workspace } = await openFixture({ "a.cc": lines.join("\n") });
    assert.deepEqual(
      workspace.findings().map(({ message }) => /for (.*?)\./.exec(message)[1]),
      ["a = 17 with b = 42"],
    );
  });

  test("a family that repeats some types is written out without them", async () => {
    const source = (last) => ({ "a.cc": `${ANY}\n${WRAPPER}\nTF_CALL_REAL_NUMBER_TYPES(CPU);\n${last};` });
    assert.deepEqual(
      await applyFix(source("TF_CALL_GPU_ALL_TYPES(CPU)"), CODE),
      source("TF_CALL_complex64(CPU);\nTF_CALL_complex128(CPU);\nTF_CALL_bool(CPU)"),
    );
  });

  test("a misspelled attr fails the call before two kernels can match it", () =>
    checkFindings(
      cc(`
      ${ANY}
      ${kernel('.TypeConstraint<int32>("U")')}
      ${kernel('.TypeConstraint<int64>("V")')}
      //^^^ error tf/unknown-attr`),
    ));
});
