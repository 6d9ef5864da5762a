import assert from "node:assert/strict";
import { changesOf, linesOf } from "../../../support/changes";

const SPECS = '.Input("x: T").Output("y: T").Attr("T: {half, float}")';
const kernel = (device, type = "", name = "ScaleOp") =>
  `REGISTER_KERNEL_BUILDER(Name("Scale").Device(DEVICE_${device})${type && `.TypeConstraint<${type}>("T")`}, ${name});\n`;
const op = (rest = "", specs = SPECS) => ({ "ops.cc": `REGISTER_OP("Scale")${specs};\n${rest}` });
const TYPED = kernel("GPU", "float") + kernel("GPU", "Eigen::half");

suite("changes to TensorFlow ops", () => {
  test("the order of kernels is no change", async () => {
    assert.deepEqual(await linesOf(op(TYPED), op(kernel("GPU", "Eigen::half") + kernel("GPU", "float"))), []);
  });

  test("a lost type is breaking, and each side's text is the whole device's", async () => {
    const [change, ...others] = await changesOf(op(TYPED), op(kernel("GPU", "float")));
    assert.deepEqual(others, []);
    assert.deepEqual(
      [change.key, change.breaking, change.before, change.after],
      ["GPU", true, "ScaleOp [T=float]; ScaleOp [T=half]", "ScaleOp [T=float]"],
    );
    assert.equal(change.summary, "GPU kernel lost for T=half. Some nodes that ran on GPU now find no kernel.");
  });

  for (const [title, before, after, breaking] of [
    ["typed kernels give way to one for any type", TYPED, kernel("GPU"), false],
    ["one for any type gives way to one for each", kernel("GPU"), TYPED, false],
    ["one for any type gives way to too few", kernel("GPU"), kernel("GPU", "float"), true],
    ["a DEFAULT kernel takes over", TYPED, kernel("DEFAULT"), false],
    ["another device does not", TYPED, kernel("CPU"), true],
    ["a kernel for a type that the op forbids goes", TYPED + kernel("GPU", "double"), TYPED, false],
    ["a class is replaced", kernel("GPU"), kernel("GPU", "", "FastOp"), false],
  ] as const)
    test(title, async () => {
      const changes = await changesOf(op(before), op(after));
      assert.equal(changes.find(({ key }) => key === "GPU").breaking, breaking);
    });

  for (const [after, expected] of [
    [`${SPECS}.Attr("k: float")`, "! Scale: OpDef changed: the new attr k has no default."],
    [`${SPECS}.Attr("k: float = 1")`, "Scale: OpDef changed, and old graphs still fit."],
    [`${SPECS}.SetIsStateful()`, "Scale: OpDef changed, and old graphs still fit."],
    [SPECS.replace("half, ", ""), "! Scale: OpDef changed: T no longer allows half."],
    [SPECS.replace("x:", "z:"), "Scale: OpDef changed, and old graphs still fit."],
    [SPECS.replace("y:", "z:"), "! Scale: OpDef changed: its outputs were (y: T) and are (z: T)."],
    [SPECS.replace("x: T", "x: Ref(T)"), "! Scale: OpDef changed: the input x is now a reference."],
    [`${SPECS.replace("x: T", "x: N * T")}.Attr("N: int = 1")`, "Scale: OpDef changed, and old graphs still fit."],
    [`${SPECS}.Attr(spec())`, "? Scale: OpDef changed. A part of the new one is invalid or could not be read."],
  ])
    test(`an OpDef becomes ${after}`, async () => {
      assert.deepEqual(await linesOf(op(), op("", after)), [expected]);
    });

  test("a gradient is lost", async () => {
    const gradient = 'import tensorflow as tf\n@tf.RegisterGradient("Scale")\ndef back(op, g): return g\n';
    assert.deepEqual(await linesOf({ ...op(), "g.py": gradient }, op()), [
      "! Scale: Gradient back lost. Training through the op may now fail.",
    ]);
  });

  test("an XLA lowering is lost though its op's definition is not among the files", async () => {
    const lowering = { "xla.cc": 'REGISTER_XLA_OP(Name("Scale").Device(DEVICE_CPU_XLA_JIT), ScaleXla);' };
    assert.match((await linesOf(lowering, {})).join("\n"), /^! Scale: XLA_CPU_JIT kernel lost\..*$/);
  });

  test("an XLA lowering loses a type on each backend", async () => {
    const lowering = (rest) => op(`REGISTER_XLA_OP(Name("Scale")${rest}, ScaleXla);`);
    const changes = await changesOf(lowering(""), lowering('.TypeConstraint("T", DT_FLOAT)'));
    assert.deepEqual(
      changes.map(({ framework, key, breaking }) => `${framework} ${key} ${breaking}`),
      ["xla XLA_CPU_JIT true", "xla XLA_GPU_JIT true"],
    );
    assert.match(changes[0].summary, /^XLA_CPU_JIT kernel ScaleXla lost T=half\./);
  });
});
