import assert from "node:assert/strict";
import { openFixture } from "../../../support/fixture";
import { SCALE, tensorflow } from "../support";

const KERNEL = 'REGISTER_KERNEL_BUILDER(Name("Scale")';

suite("completion for TensorFlow", () => {
  let registry;
  suiteSetup(async () => ({ registry } = await openFixture({ "ops.cc": SCALE })));

  function complete(typed, file = "/k.cc") {
    const [offset, text] = [typed.indexOf("$0"), typed.replace("$0", "")];
    const found = tensorflow.complete({ file, text, offset }, registry);
    return found && { replaced: text.slice(found.start, offset), labels: found.items.map(({ label }) => label) };
  }

  for (const [typed, replaced, labels] of [
    [`${KERNEL}.TypeConstraint<float>("$0`, "", ["T"]],
    [`${KERNEL} // the op\n  .HostMemory("x$0"), K);`, "x", ["x", "y"]],
    [`${KERNEL}.TypeConstraint<fl$0`, "fl", ["float", "double", "int32"]],
    [`#define K(T) ${KERNEL} \\\n .TypeConstraint("T", {DT_FLOAT, DT_$0`, "DT_", ["DT_FLOAT", "DT_DOUBLE", "DT_INT32"]],
    ['REGISTER_XLA_OP(Name("Scale").CompileTimeConstantInput("$0")', "", ["x"]],
    [
      'REGISTER_XLA_OP(Name("Scale").Device(DEV$0',
      "DEV",
      ["DEVICE_CPU_XLA_JIT", "DEVICE_GPU_XLA_JIT", "DEVICE_TPU_XLA_JIT"],
    ],
  ]) {
    test(JSON.stringify(typed), () => assert.deepEqual(complete(typed), { replaced, labels }));
  }

  for (const [typed, some, none, file] of [
    ['REGISTER_KERNEL_BUILDER(Name("Sc$0', ["Scale", "Abs"], "T"],
    ['REGISTER_OP("A").Attr("n: $0', ["int", "numbertype", "list"], "int32"],
    ['REGISTER_OP("A").Attr("T: {float, $0}")', ["half", "quantizedtype"], "float8_e5m2"],
    ['REGISTER_OP("A").Attr("T: {float} = $0")', ["DT_FLOAT"], "float"],
    ['REGISTER_OP("A").Input("x: $0").Attr("U: type").Attr("mode: string");', ["U", "float"], "mode"],
    ["y = tf.raw_ops.Sc$0", ["Scale"], "_Arg", "/a.py"],
  ]) {
    test(JSON.stringify(typed), () => {
      const { labels } = complete(typed, file);
      assert.deepEqual(
        [...some, none].filter((label) => labels.includes(label)),
        some,
      );
    });
  }

  for (const typed of [
    'node.Name("$0',
    `// ${KERNEL}.HostMemory("$0`,
    `${KERNEL}, K);\nbuilder.HostMemory("$0`,
    `${KERNEL}.Label("$0`,
    `${KERNEL}.HostMemory("x"$0`,
    'REGISTER_OP("A").Attr("na$0',
    `REGISTER_OP("A").Attr("mode: string = '$0`,
    'REGISTER_OP("A").SetShapeFn([](Context* c) { c->Attr("n: $0',
  ]) {
    test(`nothing in ${JSON.stringify(typed)}`, () => assert.equal(complete(typed), undefined));
  }
});
