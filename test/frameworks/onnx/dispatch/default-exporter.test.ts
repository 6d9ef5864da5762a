import assert from "node:assert/strict";
import { onnx } from "../../../../server/src/frameworks/onnx";
import { openFixture } from "../../../support/fixture";
import { hover, linesOf, script, verdicts } from "../support";

const withOp = (lines = "") =>
  script(`from torch.onnx._internal.exporter._torchlib._torchlib_registry import onnx_impl
@torch.library.custom_op("demo::f", mutates_args=())
def op(x: torch.Tensor) -> torch.Tensor: return x + 1
op.register_fake(f)
def as_neg(x): ...
def as_abs(x): ...
target = torch.ops.demo.f.default
${lines}
`);

const SYMBOLIC = 'register_custom_op_symbolic("demo::f", f, 9)';
const registryOf = async (lines?, options?) => (await openFixture(withOp(lines), options)).registry;
const verdict = async (lines, op, opset) => verdicts(op, opset, await registryOf(lines))[0];

suite("the default ONNX exporter", () => {
  test("below opset 18 it looks up at 18, and converts down", async () => {
    const registry = await registryOf("onnx_impl(target)(as_neg)");
    assert.equal(verdicts("demo::f", 17, registry)[0], "uses as_neg, from onnx_impl.");
    assert.match(linesOf(onnx.resolve("demo::f", { opset: 17 }, registry)).at(-1), /converts the model down/);
    const both = "onnx_impl(target, opset_introduced=14)(as_abs)\nonnx_impl(target, opset_introduced=18)(as_neg)";
    assert.match(await verdict(both, "demo::f", 17), /^uses as_neg/);
  });

  test("PyTorch's own function wins from its newer opset, and the files' at an equal one", async () => {
    const own = "onnx_impl(torch.ops.aten.gelu.default)(as_neg)";
    assert.equal(await verdict(own, "aten::gelu", 20), "uses aten_gelu_opset20, from PyTorch.");
    assert.match(await verdict(own, "aten::gelu", 19), /^uses as_neg/);
    assert.match(await verdict("", "aten::gelu", 19), /^uses aten_gelu, from onnxscript /);
  });

  test("it ignores symbolics", async () => {
    const [usual, other] = verdicts("demo::f", 18, await registryOf(SYMBOLIC));
    assert.match(usual, /^raises DispatchError/);
    assert.equal(other, "uses f, registered at opset 9.");
  });

  test("a table comes first, but not in an export with dynamo=False", async () => {
    const table = (more) =>
      `torch.onnx.export(m, x, custom_translation_table={torch.ops.aten.sin.default: as_neg}${more})`;
    assert.match(await verdict(table(""), "aten::sin", 18), /^uses as_neg, from custom_translation_table/);
    assert.match(await verdict(table(", dynamo=False"), "aten::sin", 18), /^uses aten_sin/);
  });

  test("an op is traced, rewritten or decomposed before it is looked up", async () => {
    assert.match(await verdict("", "aten::dropout", 18), /^decomposes it: torch.export never keeps/);
    assert.match(await verdict("", "aten::sin_", 18), /^first rewrites it/);
    assert.match(await verdict("", "aten::rms_norm", 22), /^decomposes it, by its composite kernel/);
    assert.match(await verdict("torch._decomp.register_decomposition(target)(f)", "demo::f", 18), /^decomposes it/);
    const translated = (schema) =>
      `torch.library.define("demo::g", "${schema}")\nonnx_impl(torch.ops.demo.g.default)(f)`;
    assert.match(await verdict(translated("(Tensor(a!) x) -> ()"), "demo::g", 18), /^raises ConversionError/);
    assert.match(await verdict(translated("(Tensor x) -> Tensor"), "demo::g", 18), /needs a fake/);
  });

  test("no error is claimed beside an unread table", async () => {
    const unread = "torch.onnx.export(m, x, custom_translation_table=load())";
    assert.match(await verdict(unread, "demo::f", 18), /^may have a translation: one in the files could not be read/);
  });

  test("the hover has a section for each exporter, the default first", async () => {
    assert.deepEqual(
      onnx.describe("demo::f", "brief", await registryOf(SYMBOLIC)).sections.map(({ title }) => title),
      ["ONNX, torch.export exporter (default)", "ONNX, TorchScript exporter (dynamo=False)"],
    );
    assert.deepEqual(await hover({}, "aten::rms_norm", {}, "torch.export"), [
      "23 and up | aten_rms_norm | real | PyTorch",
      "Below opset 23, the export decomposes it, by its composite kernel.",
    ]);
  });

  test("coverage has a column for each exporter", async () => {
    const kernels = ["relu", "dropout"].map((name) => `torch.library.impl("aten::${name}", "CUDA", f)`).join("\n");
    const rows = onnx.coverage(await registryOf(`${SYMBOLIC}\n${kernels}`));
    assert.deepEqual(rows.map(({ op, cells }) => `${op} ${cells.ONNX.how} ${cells["ONNX-TorchScript"].state}`).sort(), [
      "aten::dropout decomposes inherited",
      "aten::relu native inherited",
      "demo::f raises own",
    ]);
  });

  test("so has readiness, where onnx follows files that always pass dynamo=False", async () => {
    const states = async (lines) =>
      Object.values(onnx.readiness("demo::f", await registryOf(lines))).map(({ state }) => state);
    const old = "\ntorch.onnx.export(m, x, dynamo=False)";
    assert.deepEqual(await states("onnx_impl(target)(as_neg)"), ["ok"]);
    assert.deepEqual(await states(SYMBOLIC), ["fails", "ok"]);
    assert.deepEqual(await states(SYMBOLIC + old), ["ok", "ok"]);
    assert.deepEqual(await states(`onnx_impl(target)(as_neg)${old}`), ["fails", "fails"]);
  });
});
