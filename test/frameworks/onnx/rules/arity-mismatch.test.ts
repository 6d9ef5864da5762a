import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { script } from "../support";

const DEFINED = `
      lib = torch.library.Library("demo", "DEF")
      lib.define("pool(Tensor x, int[] size, float? gain=None, Tensor? mask=None) -> Tensor")
      lib.impl("pool", kernel, "CPU")`;

const SHORT = script(`${DEFINED}
      @symbolic_helper.quantized_args(True)
      @symbolic_helper.parse_args('v')
      #^^^ error onnx/arity-mismatch
      def pool(g, x, size, gain, mask): ...
      register_custom_op_symbolic("demo::pool", pool, 9)
`);

suite("onnx/arity-mismatch", () => {
  test("arguments with defaults need descriptors too", () => checkFindings(SHORT));

  test("the fix takes them from the schema's types", async () => {
    assert.match((await applyFix(SHORT, "onnx/arity-mismatch"))["export.py"], /parse_args\('v', 'is', 'f', 'v'\)/);
  });

  test("an unread definition may be the overload that it is meant for", () =>
    checkFindings(
      script(`${DEFINED}
      lib.define(load_schema())
      register_custom_op_symbolic("demo::pool", symbolic_helper.parse_args("v")(f), 9)
    `),
    ));

  test("enough for one overload is enough", () =>
    checkFindings(
      script(`${DEFINED}
      lib.define("pool.whole(Tensor x) -> Tensor")
      lib.impl("pool.whole", kernel, "CPU")
      register_custom_op_symbolic("demo::pool", symbolic_helper.parse_args("v")(f), 9)
    `),
    ));

  test("descriptors that cannot be counted, an unknown decorator around them, and an unknown schema, give nothing", () =>
    checkFindings(
      script(`${DEFINED}
      register_custom_op_symbolic("demo::pool", symbolic_helper.parse_args("v", *others())(f), 9)
      @adapt
      @symbolic_helper.parse_args("v")
      def adapted(g, x): ...
      register_custom_op_symbolic("demo::pool", adapted, 11)
      register_custom_op_symbolic("elsewhere::pool", symbolic_helper.parse_args("v")(f), 9)
    `),
    ));
});
