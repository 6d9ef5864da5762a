import assert from "node:assert/strict";
import { callableTranslations } from "../../../../server/src/frameworks/onnx/model/callable-translations";
import { openFixture } from "../../../support/fixture";
import { hover as hoverOf, linesOf, script } from "../support";

const hover = (fixture, op) => hoverOf(fixture, op, {}, "torch.export");

const BUILT_INS = script(`
  import operator
  from torch.onnx._internal.exporter._torchlib._torchlib_registry import onnx_impl
  demo = torch.ops.demo

  @onnx_impl((demo.a.default, demo.a.other, operator.add), trace_only=True)
  def first(x): ...
  @onnx_impl(demo.a.default)
  def second(x): ...
  @onnx_impl(demo.a.default, complex=True)
  def imaginary(x): ...
  @onnx_impl(demo.a.default, opset_introduced=21)
  def newer(x): ...
  @onnx_impl(demo.a.default, private=True)
  def helper(x): ...
`);

suite("reading the torch.export exporter's functions", () => {
  test("onnx_impl, by overload and opset", async () => {
    assert.deepEqual(await hover(BUILT_INS, "demo::a.other"), ["any | first | real | onnx_impl"]);
    assert.deepEqual(await hover(BUILT_INS, "demo::a"), [
      "up to 20 | first | real | onnx_impl",
      "none | second | real | onnx_impl",
      "up to 20 | imaginary | complex | onnx_impl",
      "21 and up | newer | real | onnx_impl",
    ]);
  });

  test("a Python callable has a hover of its own", async () => {
    const { registry } = await openFixture(BUILT_INS);
    const [fact] = registry.get(callableTranslations, "operator.add");
    assert.deepEqual(linesOf(callableTranslations.describe(fact, registry)), ["any | first | real | onnx_impl"]);
  });

  test("a custom_translation_table, also in a function that nothing calls", async () => {
    const fixture = script(`
      def export(model):
          table = {torch.ops.demo.a.default: f, torch.ops.demo.b: h}
          torch.onnx.export(model, (), custom_translation_table=table)
    `);
    assert.deepEqual(await hover(fixture, "demo::a"), ["any | f | real | custom_translation_table, for that export"]);
    assert.match((await hover(fixture, "demo::b.out")).join(), /h: PyTorch raises TypeError/);
  });

  test("a table that is built at run time is unread", async () => {
    const { workspace } = await openFixture(script(`torch.onnx.export(model, (), custom_translation_table=load())`));
    assert.match(workspace.unread()[0].reason, /built at run time/);
  });
});
