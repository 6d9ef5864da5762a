import assert from "node:assert/strict";
import { onnx } from "../../server/src/frameworks/onnx";
import {
  servesOpset,
  translationRows,
  translationsOf,
} from "../../server/src/frameworks/onnx/dispatch/translation-table";
import { takeSnapshot } from "../../server/src/workspace/catalogs/snapshot";
import { textOf } from "../frameworks/torch/reports";
import { openFixtureOnDisk, scratchFolder } from "../support/fixture";
import { liveSuite, runPythonJson } from "./support";

const OPSETS = [18, 19, 20, 21, 22, 23, 24];

const OPS = `import torch
from onnxscript import opset18 as op
from torch.onnx._internal.exporter._torchlib._torchlib_registry import onnx_impl

lib = torch.library.Library("live", "DEF")
def kernel(x): return x + 1
def fake(x): return torch.empty_like(x)
for name in ["bare", "low", "outdated", "late", "tabled", "symbolic", "decomposed", "fakeless"]:
    lib.define(f"{name}(Tensor x) -> Tensor")
    lib.impl(name, kernel, "CPU")
    if name != "fakeless":
        torch.library.register_fake(f"live::{name}", fake)
for name in ["composite", "kept"]:
    lib.define(f"{name}(Tensor x) -> Tensor")
    lib.impl(name, kernel, "CompositeImplicitAutograd")
lib.define("view(Tensor(a) x) -> Tensor(a)")
lib.impl("view", lambda x: x.view(-1), "CompositeImplicitAutograd")

@torch.library.custom_op("live::mutating", mutates_args=("x",))
def mutating(x: torch.Tensor) -> None: x.add_(1)

def as_neg(x): return op.Neg(x)
def as_abs(x): return op.Abs(x)
def as_gelu(x, approximate: str = "none"): return op.Neg(x)
def as_symbolic(g, x): return g.op("Neg", x)

live, aten = torch.ops.live, torch.ops.aten
onnx_impl((live.low.default, live.outdated.default, live.kept.default, live.view.default), trace_only=True)(as_neg)
onnx_impl((live.mutating.default, live.fakeless.default, aten.abs.default, aten.cos.default), trace_only=True)(as_neg)
onnx_impl(live.outdated.default, trace_only=True, opset_introduced=14)(as_abs)
onnx_impl(live.late.default, trace_only=True, opset_introduced=21)(as_abs)
onnx_impl(aten.gelu.default, trace_only=True)(as_gelu)
torch.onnx.register_custom_op_symbolic("live::symbolic", as_symbolic, 9)
torch._decomp.register_decomposition(live.decomposed.default)(kernel)

def export(model, x, **options):
    table = {live.tabled.default: as_neg, aten.tan.default: as_abs}
    return torch.onnx.export(model, (x,), custom_translation_table=table, verbose=False, optimize=False, **options)
`;

/** Each is an op, an opset and the arguments after the tensor `x`. */
const EXPORTS = [
  ...["bare", "tabled", "symbolic", "decomposed", "composite", "kept", "view", "mutating", "fakeless", "late"].map(
    (name) => [`live::${name}`, 18],
  ),
  ["live::low", 17],
  ["live::outdated", 17],
  ["live::late", 21],
  ...["abs", "cos", "sin", "tan", "gelu", "sin_", "mish", "ravel", "hardswish", "digamma", "isfinite", "sinc"].map(
    (name) => [`aten::${name}`, 18],
  ),
  ["aten::gelu", 20],
  ["aten::dropout", 18, "0.5, False"],
  ["aten::reshape", 18, "[4]"],
  ["aten::linear", 18, "x"],
  ["aten::rms_norm", 18, "[2]"],
  ["aten::rms_norm", 23, "[2]"],
] as [op: string, opset: number, rest?: string][];

// A copy of onnx inside PyTorch's library can break the version converter, unless onnx is loaded first.
const PRELUDE = `
import onnx, io, json, logging, sys, warnings, torch, ops
from torch.onnx._internal.exporter import _dispatching, _registration
warnings.simplefilter("ignore")
logging.disable(logging.CRITICAL)
name_of = lambda function: getattr(function, "name", None) or function.__name__
`;

const REGISTRIES = `${PRELUDE}
def choices(opset):
    functions = _registration.ONNXRegistry.from_torchlib(opset).functions
    first = lambda metas, kind: next((name_of(each.onnx_function) for each in metas if each.is_complex == kind), None)
    return {op: [first(metas, False), first(metas, True)] for op, metas in functions.items() if isinstance(op, str)}

print(json.dumps([choices(opset) for opset in json.load(sys.stdin)]))`;

const EXPORT = `${PRELUDE}
used, dispatch = {}, _dispatching.dispatch
def logged(node, registry):
    function, message = dispatch(node, registry)
    used[node.target] = function
    return function, message
_dispatching.dispatch = logged

def outcome(dynamo, name, opset, rest=""):
    namespace, base = name.split("::")
    target = getattr(getattr(torch.ops, namespace), base).default
    call = eval(f"lambda x: target(x, {rest})", {"target": target})
    class Model(torch.nn.Module):
        def forward(self, x):
            x = x * 2
            result = call(x)
            return x if result is None else result
    used.clear()
    try:
        if dynamo:
            ops.export(Model().eval(), torch.ones(2, 2), opset_version=opset)
            return "uses " + name_of(used[target]) if target in used else "lowers"
        torch.onnx.export(Model().eval(), (torch.ones(2, 2),), io.BytesIO(), opset_version=opset, dynamo=False)
        return "uses"
    except Exception as error:
        if type(error).__name__ == "ConversionError" and used and list(used.values())[-1] is None:
            return "raises DispatchError" if target in used else "lowers"
        return "raises " + type(error).__name__

print(json.dumps([outcome(*each) for each in json.load(sys.stdin)]))`;

/** A verdict of `resolve`, in the words of `EXPORT`. */
function predicted(verdict: string) {
  if (verdict.includes("needs a fake")) return "raises TorchExportError";
  return (
    /\) ((?:uses|raises) \w+)/.exec(verdict)?.[1] ??
    (/\) (decomposes|first rewrites)/.test(verdict) ? "lowers" : verdict)
  );
}

liveSuite("torch", "real ONNX exports (they need onnx and onnxscript)", (python) => {
  let registry, root;
  const verdict = (exporter: number, op: string, opset: number) =>
    textOf(onnx.resolve(op, { opset }, registry).sections[0].notes[exporter]);

  suiteSetup(async function () {
    const probe = 'from importlib.util import find_spec; print("true" if find_spec("onnxscript") else "false")';
    if (!runPythonJson(python, probe)) this.skip();
    const catalog = `${scratchFolder()}/catalog.json`;
    await takeSnapshot({ python, out: catalog });
    ({ registry, root } = await openFixtureOnDisk({ "ops.py": OPS }, { catalog }));
  });

  test("each op gets the translation that the exporter's registry has first, for real and for complex inputs", () => {
    runPythonJson(python, REGISTRIES, OPSETS, root).forEach((choices, index) => {
      assert.ok(Object.keys(choices).length > 300);
      for (const [op, expected] of Object.entries(choices)) {
        const serving = translationRows(translationsOf(op, registry))
          .filter((row) => row.first !== undefined && servesOpset(row, OPSETS[index]))
          .map(({ translation }) => translation);
        const first = (kind) => serving.find(({ complex = false }) => complex === kind)?.function ?? null;
        assert.deepEqual([first(false), first(true)], expected, `${op} at opset ${OPSETS[index]}`);
      }
    });
  });

  test("the default exporter does with each op what resolve says", () => {
    const real = runPythonJson(
      python,
      EXPORT,
      EXPORTS.map((each) => [true, ...each]),
      root,
    );
    assert.deepEqual(
      EXPORTS.map(([op, opset]) => `${op} at ${opset} ${predicted(verdict(0, op, opset))}`),
      EXPORTS.map(([op, opset], index) => `${op} at ${opset} ${real[index]}`),
    );
  });

  test("so does the TorchScript exporter", () => {
    const ops = ["live::symbolic", "live::bare", "live::low", "live::composite", "aten::sin_", "aten::digamma"];
    const real = runPythonJson(
      python,
      EXPORT,
      ops.map((op) => [false, op, 17]),
      root,
    );
    assert.deepEqual(
      ops.map((op) => predicted(verdict(1, op, 17)).replace(/^uses .*/, "uses")),
      real,
    );
  });
});
