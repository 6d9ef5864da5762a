import assert from "node:assert/strict";
import { openSnapshot } from "../../../../server/src/core/catalog";
import { onnx } from "../../../../server/src/frameworks/onnx";
import { onnxCatalog } from "../../../../server/src/frameworks/onnx/model/catalog";
import bundled from "../../../../server/catalogs/onnx.json";
import { UserError } from "../../../../server/src/core/errors";
import { servingOpset } from "../../../../server/src/frameworks/onnx/model/opsets";
import { coverageOf } from "../../../../server/src/workspace/queries/coverage";
import { tablesOf } from "../../../../server/src/workspace/queries/reports";
import { openFixture } from "../../../support/fixture";
import { hover, linesOf, script, verdicts } from "../support";

const DEFINED = `
  lib = torch.library.Library("demo", "DEF")
  lib.define("scale(Tensor x) -> Tensor")
  lib.define("scale.twice(Tensor x) -> Tensor")
  lib.define("shift(Tensor x) -> Tensor")
  lib.impl("scale", f, "CPU")
  register_custom_op_symbolic("demo::scale", f, 10)
`;

suite("the ONNX table", () => {
  test("the search for an opset leads towards 9", () => {
    assert.equal(servingOpset(15, [9, 10, 16]), 10);
    assert.equal(servingOpset(8, [9, 10, 16]), 9);
    assert.equal(servingOpset(16, [17]), undefined);
    assert.equal(servingOpset(16, [1]), 1);
    assert.equal(servingOpset(8, [1, 10]), undefined);
  });

  test("custom hides base whichever came first", async () => {
    const fixture = script(`
      register_custom_op_symbolic("demo::a", h, 10)
      onnx_symbolic("demo::a", [10, 16])(f)
    `);
    assert.deepEqual(await hover(fixture, "demo::a"), [
      "7–9 | none: the export raises",
      "10–15 | h | 10 | custom",
      "16–20 | f | 16 | base",
    ]);
  });

  test("unregistering uncovers the base function", async () => {
    const fixture = script(`
      register_custom_op_symbolic("::silu", f, 9)
      unregister_custom_op_symbolic("::silu", 9)
    `);
    assert.deepEqual(await hover(fixture, "aten::silu"), [
      "7–20 | silu | 9 | built-in",
      "f (custom, opset 9) is unregistered again.",
    ]);
  });

  test("PyTorch's late modules replace a base function, and its early ones do not", async () => {
    const fixture = script(`onnx_symbolic("aten::hardswish", (9, 14))(f)`);
    assert.deepEqual((await hover(fixture, "aten::hardswish")).slice(0, 2), [
      "7–13 | f | 9 | base",
      "14–20 | hardswish | 14 | built-in",
    ]);
  });

  test("a test's function does not fill the table of the product", async () => {
    const fixture = script(`register_custom_op_symbolic("::silu", f, 9)`).replace("export.py", "test_export.py");
    assert.deepEqual(await hover(fixture, "aten::silu"), [
      "7–20 | silu | 9 | built-in",
      "f (custom, opset 9) is registered only by this test.",
    ]);
  });

  test("one trailing underscore is dropped", async () => {
    assert.ok((await hover({}, "aten::silu_")).includes("The exporter looks this op up as aten::silu."));
    assert.deepEqual((await hover({}, "aten::__and__.Tensor")).slice(0, 2), await hover({}, "aten::__and_"));
  });

  test("it joins the table of every overload", async () => {
    const { workspace, registry } = await openFixture(script(DEFINED));
    const reports = tablesOf(workspace, "demo::scale");
    assert.equal(reports.length, 2);
    for (const report of reports) assert.ok(linesOf(report).includes("10–20 | f | 10 | custom"));
    assert.ok(linesOf(reports[0]).some((line) => line.startsWith("CPU")));
    assert.deepEqual(onnx.summarize("demo::scale.twice", registry), ["ONNX 10–20"]);
    assert.deepEqual(onnx.summarize("aten::relu", registry), []);
  });

  test("resolve says what the export does", async () => {
    const { registry } = await openFixture(script(DEFINED));
    const verdict = (op, opset) => verdicts(op, opset, registry)[1];
    assert.equal(verdict("demo::scale", 15), "uses f, registered at opset 10.");
    assert.match(verdict("demo::scale", 9), /raises UnsupportedOperatorError/);
    assert.match(verdict("aten::where.self", 8), /raises OnnxExporterError/);
    assert.equal(onnx.resolve("demo::scale", { device: "cpu", attrs: {} }, registry), undefined);
  });

  test("resolve claims no error beside an unread registration", async () => {
    const { registry } = await openFixture(script(`register_custom_op_symbolic("demo::a", f, chosen())`));
    assert.match(verdicts("demo::a", 9, registry)[1], /^has no known symbolic/);
  });

  test("dump has every opset", async () => {
    const { registry } = await openFixture(script(DEFINED));
    const [{ op, opsets }] = onnx.dump(registry, () => ({ file: "a.py", line: 1 }));
    assert.deepEqual([op, Object.keys(opsets).length, opsets[9]], ["demo::scale", 14, null]);
    assert.deepEqual(opsets[20], { function: "f", registeredAt: 10, layer: "custom", file: "a.py", line: 1 });
  });

  test("coverage has an ONNX column only where the files use ONNX", async () => {
    const column = async (body) => {
      const [{ backends, rows }] = coverageOf((await openFixture(script(body))).workspace);
      return rows.map(({ op, cells }) => `${op} ${cells[backends.indexOf("ONNX-TorchScript")]?.state}`);
    };
    const relu = `  torch.library.impl("aten::relu", "CUDA", f)\n`;
    assert.deepEqual(await column(DEFINED + relu), [
      "aten::relu inherited",
      "demo::scale own",
      "demo::scale.twice own",
      "demo::shift none",
    ]);
    assert.deepEqual(await column(`\n${relu}`), ["aten::relu undefined"]);
  });

  test("the bundled catalog has the shape that a snapshot must have", () => {
    assert.ok(openSnapshot(onnxCatalog, bundled.sections.onnx).symbolics("aten::add").length > 0);
    assert.throws(() => openSnapshot(onnxCatalog, { version: "1", symbolics: { a: [{}] } }), UserError);
  });
});
