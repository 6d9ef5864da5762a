import assert from "node:assert/strict";
import { symbolics } from "../../../../server/src/frameworks/onnx/model/facts";
import { checkFindings, openFixture } from "../../../support/fixture";
import { hover, script } from "../support";

async function read(fixture) {
  const { registry, workspace } = await openFixture(fixture, { catalog: "none" });
  const facts = registry.keys(symbolics).flatMap((name) => registry.get(symbolics, name));
  return [
    ...facts.map((each) => `${each.op} ${each.layer} ${each.opsets} ${each.function}`),
    ...workspace.unread().map(({ reason }) => reason),
  ];
}

suite("reading symbolics", () => {
  test("decorators", async () => {
    const fixture = script(`
      at_11 = functools.partial(onnx_symbolic, opset=11)

      @at_11("demo::a")
      @at_11("demo::b", opset=range(12, 14))
      @symbolic_helper.quantized_args(True)
      def stacked(g, x): ...

      @custom_onnx_symbolic("demo::c", (9, 10))
      @onnx_symbolic("demo::d", [9], custom=True)
      def custom(g, x): ...

      @at_11("demo::e", decorate=[symbolic_helper._apply_params(2)])
      def factory(rank): ...
    `);
    assert.deepEqual(await read(fixture), [
      "demo::a base 11 stacked",
      "demo::b base 12,13 stacked",
      "demo::c custom 9,10 custom",
      "demo::d custom 9 custom",
      "demo::e base 11 factory",
    ]);
  });

  test("calls", async () => {
    const fixture = script(`
      torch.onnx.register_custom_op_symbolic(opset_version=9, symbolic_fn=lambda g, x: x, symbolic_name="::a")
      kept = onnx_symbolic("demo::b", 9)(f)
      for name in ("c", "d"):
          onnx_symbolic(f"demo::{name}", 7)(symbolic_helper._block_list_in_opset(name))
    `);
    assert.deepEqual(await read(fixture), [
      "aten::a custom 9 <lambda>",
      "demo::b base 9 f",
      "demo::c base 7 _block_list_in_opset",
      "demo::d base 7 _block_list_in_opset",
    ]);
  });

  test("the registry itself, where 2.7 has it", async () => {
    const fixture = `
      //- a.py
      from torch.onnx._internal import registration
      from torch.onnx._internal.registration import registry
      def f(g): ...
      def h(g): ...
      registration.registry.register("demo::a", 9, f)
      registry.register("demo::a", 9, h, custom=True)
      registry.unregister("demo::a", 9)
    `;
    assert.deepEqual(await hover(fixture, "demo::a"), [
      "7–20 | f | 9 | base",
      "h (custom, opset 9) is unregistered again.",
    ]);
  });

  test("a project's wrapper, with the function from another module", async () => {
    const fixture = `
      //- functions.py
      def crop(g, x): ...
      //- setup_onnx.py
      from torch.onnx import register_custom_op_symbolic
      from functions import crop
      OPSET = 11
      def add(fn):
          register_custom_op_symbolic(f"demo::{fn.__name__}", fn, OPSET)
      add(crop)
    `;
    assert.deepEqual(await read(fixture), ["demo::crop custom 11 crop"]);
  });

  test("what only the running program knows is unread", async () => {
    const fixture = script(`
      register_custom_op_symbolic(input(), f, 9)
      register_custom_op_symbolic("demo::a", f, int(input()))
    `);
    const [name, opset, ...rest] = await read(fixture);
    assert.match(name, /name is computed at run time/);
    assert.match(opset, /opset of the symbolic for demo::a/);
    assert.deepEqual(rest, []);
  });

  test("an installed copy of the exporter does not collide with the catalog", () =>
    checkFindings(`
      //- torch/onnx/symbolic_opset9.py
      from torch.onnx._internal import registration
      @registration.onnx_symbolic("aten::relu", 9)
      def relu(g, x): ...
    `));
});
