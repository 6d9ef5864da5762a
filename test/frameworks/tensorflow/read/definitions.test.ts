import assert from "node:assert/strict";
import { cc, read } from "../support";

suite("reading TensorFlow definitions", () => {
  test("specs come from macros, constants, one-return functions and TensorFlow's own helpers", async () => {
    const { ops, unread } = await read(
      cc(`
      #define UNARY() Input("x: T").Output("y: T")
      constexpr char kTypes[] = "T: {float}";
      static std::string Depth() { return "depth: int = 2"; }
      REGISTER_OP("Scale").UNARY().Attr(kTypes).Attr(Depth()).Attr(GetPaddingAttrString()).SetIsStateful()
          .SetShapeFn([](InferenceContext* c) { return Status(); });`),
    );
    const { attr, inputArg, isStateful } = ops[0].definition.opDef;
    assert.deepEqual(
      [attr.map(({ name }) => name), inputArg, isStateful],
      [["T", "depth", "padding"], [{ name: "x", typeAttr: "T" }], true],
    );
    assert.deepEqual(unread, []);
  });

  test("another library's REGISTER_OP is not TensorFlow's", async () => {
    const { ops, unread } = await read({ "a.cc": "REGISTER_OP(relu, ReluOp, relu_grad);" });
    assert.deepEqual([ops, unread], [[], []]);
  });

  test("the macros for a resource's handle need no header", async () => {
    const { ops, kernels } = await read({
      "op.cc": "REGISTER_RESOURCE_HANDLE_OP(Forest);",
      "kernel.cc": "REGISTER_RESOURCE_HANDLE_KERNEL(Forest);",
    });
    const { name, outputArg, isStateful } = ops[0].definition.opDef;
    assert.deepEqual(
      [name, outputArg, isStateful],
      ["ForestHandleOp", [{ name: "resource", type: "DT_RESOURCE" }], true],
    );
    assert.deepEqual(
      kernels.map((each) => [each.op, each.class]),
      [["ForestHandleOp", "ResourceHandleOp<Forest>"]],
    );
  });
});
