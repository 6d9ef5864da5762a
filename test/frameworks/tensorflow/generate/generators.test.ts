import assert from "node:assert/strict";
import { UserError } from "../../../../server/src/core/errors";
import { applyEdits, openFixture } from "../../../support/fixture";
import { kernel, rowsOf, SCALE, tensorflow } from "../support";

const [newOperator, addKernel] = tensorflow.generators;

async function generate(generator, text, answer, op = undefined) {
  const { workspace, registry, root, file } = await openFixture({ "a.cc": text });
  const edits = generator.generate({ file: file("a.cc"), op, answer }, registry);
  const changed = await applyEdits(workspace, root, edits);
  assert.deepEqual([workspace.findings(), workspace.unread()], [[], []]);
  return { text: changed["a.cc"], table: (name) => tensorflow.describe(name, "brief", registry) };
}

suite("generating TensorFlow code", () => {
  test("a new operator has the signature given, and a kernel for each type", async () => {
    const { table } = await generate(newOperator, "", newOperator.question().example);
    assert.equal(
      table("Blend").signature,
      "Blend(x: T, y: T) -> (blended: T)\n  T: {float, double}\n  weight: float = 0.5",
    );
    assert.equal(rowsOf(table("Blend"))[0], "CPU | T: float, double | BlendOp<…>");
  });

  test("code goes inside the file's namespace, and only missing headers are included", async () => {
    const before =
      '#include "tensorflow/core/framework/op.h"\n\nnamespace tensorflow {\n\n}  // namespace tensorflow\n';
    const { text } = await generate(newOperator, before, "Tick()");
    assert.match(
      text,
      /namespace tensorflow \{\n\nREGISTER_OP\("Tick"\)[^]*TickOp\);\n\n\} {2}\/\/ namespace tensorflow\n$/,
    );
    assert.deepEqual(text.match(/\w+\.h|^namespace/gm), ["common_shape_fns.h", "op_kernel.h", "op.h", "namespace"]);
  });

  for (const [answer, message] of [
    ["blend", /not an op's signature/],
    ["blend(x: float)", /CamelCase/],
    ["Abs(x: float)", /already defined/],
    ["Blend(x: T)", /In "x: T": The op has no attr "T"/],
  ]) {
    test(`refuses ${answer}`, () =>
      assert.rejects(
        generate(newOperator, "", answer),
        (error) => error instanceof UserError && message.test(error.message),
      ));
  }

  test("a new kernel takes the types that the device lacks", async () => {
    const { table } = await generate(addKernel, `${SCALE}\n${kernel('.TypeConstraint<float>("T")')}`, "CPU", "Scale");
    assert.equal(rowsOf(table("Scale"))[1], "CPU | T: double, int32 | ScaleCpuOp<…>");
  });

  test("a device that lacks nothing is not offered", async () => {
    const { registry, file } = await openFixture({ "a.cc": `${SCALE}\n${kernel("")}` });
    const request = { file: file("a.cc"), op: "Scale" };
    assert.deepEqual(addKernel.question(request, registry).choices, ["GPU", "DEFAULT"]);
    assert.throws(() => addKernel.generate({ ...request, answer: "CPU" }, registry), UserError);
    assert.equal(addKernel.applies({ ...request, file: file("a.py") }, registry), false);
  });
});
