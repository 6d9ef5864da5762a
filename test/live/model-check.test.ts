import assert from "node:assert/strict";
import { coverageOf } from "../../server/src/workspace/queries/coverage";
import { openFixture, scratchFolder } from "../support/fixture";
import { checkModel, howsOf, PYTORCH_BACKEND } from "../support/models";
import { liveSuite, runPython, runPythonJson } from "./support";

/** `test/recorded/models/` has what this wrote with PyTorch 2.14.1. */
const SAVE_PYTORCH = `
import gzip, json, torch
from torch.profiler import profile, _ExperimentalConfig

class Mixed(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.dense = torch.nn.Linear(4, 4)

    def forward(self, x, image, weight):
        y = self.dense(x + x)
        spectrum = torch.ops.aten._fft_c2c(y.to(torch.complex64), [0], 0, True)
        wave = torch.cond(y.sum() > 0, lambda t: t.sin(), lambda t: t.cos(), (y,))
        return spectrum, wave, torch.ops.aten._mps_convolution(image, weight, None, [0, 0], [1, 1], [1, 1], 1), x.shape[0] * 2

torch.library.register_fake("aten::_mps_convolution")(lambda image, *rest: image.new_empty(1, 1, 3, 3))
inputs = torch.randn(3, 4), torch.randn(1, 1, 4, 4), torch.randn(1, 1, 2, 2)
program = torch.export.export(Mixed(), inputs, dynamic_shapes=({0: torch.export.Dim.AUTO}, None, None))
for module in program.graph_module.modules():
    for node in getattr(module, "graph", torch.fx.Graph()).nodes:
        node.meta.pop("stack_trace", None)
torch.export.save(program, "mixed.pt2")
torch.save({"weight": torch.ones(1)}, "weights.pt")

net = torch.nn.Sequential(torch.nn.Conv2d(3, 4, 3), torch.nn.Flatten(), torch.nn.Linear(3600, 4))
for name, options in {"shapes": dict(record_shapes=True), "overloads": dict(experimental_config=_ExperimentalConfig(capture_overload_names=True))}.items():
    x = torch.randn(2, 3, 32, 32)
    with torch.no_grad(), profile(**options) as recording:
        y = net(x)
        torch.fft.fft((y + y).to(torch.complex64))
    recording.export_chrome_trace("trace.json")
    trace = {"traceEvents": json.load(open("trace.json"))["traceEvents"]}
    with gzip.open(f"{name}.trace.json.gz", "wt") as file:
        json.dump(trace, file)
`;

const LAYERED = `
import torch
lib = torch.library.Library("demo", "DEF")
for name in ["own", "shared", "selected", "layered"]:
    lib.define(f"{name}(Tensor x) -> Tensor")
def whole(x):
    return x.sin()
def passing_on(x):
    with torch._C._AutoDispatchBelowAutograd():
        return torch.ops.demo.layered(x)
lib.impl("own", whole, "AutogradCPU")
lib.impl("shared", whole, "Autograd")
lib.impl("selected", whole, "BackendSelect")
lib.impl("layered", passing_on, "Autograd")
lib.impl("layered", whole, "CPU")
`;

const CALL_EACH = `
import json
def runs(name, device):
    try:
        getattr(torch.ops.demo, name)(torch.ones(1, device=device))
        return True
    except NotImplementedError:
        return False
print(json.dumps({f"demo::{name}": [runs(name, "cpu"), runs(name, "meta")] for name in ["layered", "own", "selected", "shared"]}))
`;

liveSuite("torch", "models that PyTorch writes", (python) => {
  let folder;
  suiteSetup(() => runPython(python, SAVE_PYTORCH, { cwd: (folder = scratchFolder()) }));

  test("an exported program has an op of each kind", async () => {
    const hows = howsOf(await checkModel(`${folder}/mixed.pt2`, "npu", PYTORCH_BACKEND));
    const ops = ["add.Tensor", "linear", "_fft_c2c", "_mps_convolution"];
    assert.equal(ops.map((op) => hows[`aten::${op}`]).join(" "), "native decomposes falls-back raises");
  });

  test("the CPU runs every op of a trace that was recorded on it", async () => {
    for (const name of ["shapes", "overloads"]) {
      const { ops } = await checkModel(`${folder}/${name}.trace.json.gz`, "cpu");
      assert.ok(ops.length > 10);
      assert.deepEqual(
        ops.filter(({ how }) => how !== "native" && how !== "decomposes"),
        [],
      );
    }
  });

  test("an op with kernels only above the backend raises where coverage says so", async () => {
    const { workspace } = await openFixture({ "ops.py": LAYERED });
    const [{ rows }] = coverageOf(workspace, { backends: ["CPU", "Meta"] });
    assert.deepEqual(
      Object.fromEntries(rows.map(({ op, cells }) => [op, cells.map(({ how }) => how !== "raises")])),
      runPythonJson(python, LAYERED + CALL_EACH),
    );
  });
});

/** Saves each function as a model's signature, and says whether the loaded model runs on the CPU and under XLA. */
const SAVE_TENSORFLOW = `
import json, os
import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2
tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})

def rint(x):
    return tf.cast(tf.raw_ops.Rint(x=tf.cast(x, tf.bfloat16)), tf.float32)

def models(module):
    compiled, determinant = tf.function(rint, jit_compile=True), tf.function(tf.linalg.det, jit_compile=True)
    return {
        "variables": lambda x: tf.nn.gelu(x @ module.weights),
        "loop": lambda x: tf.while_loop(lambda x: tf.reduce_sum(x) < 9, lambda x: [rint(x) + 1], [x])[0],
        "case": lambda x: tf.switch_case(tf.cast(x[0, 0], tf.int32), [lambda: x[0, 0], lambda: tf.linalg.det(x)]),
        "scan": lambda x: tf.scan(lambda total, row: total + row, x),
        "table": lambda x: module.table.lookup(tf.strings.as_string(x)),
        "compiled": lambda x: compiled(x),
        "uncompilable": lambda x: determinant(x),
        "unused": lambda x: (rint(x), tf.linalg.det(x), x + 1)[2],
    }

def runs(function):
    try:
        function(x=tf.ones([2, 2]))
        return True
    except tf.errors.OpError:
        return False

results = {}
for name in models(None):
    module = tf.Module()
    module.weights = tf.Variable(tf.ones([2, 2]))
    module.table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [1]), 0)
    module.spare = tf.function(lambda x: rint(tf.linalg.det(x)), input_signature=[tf.TensorSpec([2, 2])], autograph=False)
    serve = tf.function(models(module)[name], input_signature=[tf.TensorSpec([2, 2])], autograph=False)
    tf.saved_model.save(module, name, signatures=serve)
    saved = saved_model_pb2.SavedModel.FromString(open(f"{name}/saved_model.pb", "rb").read())
    tf.io.write_graph(saved, f"{name}-text", "saved_model.pbtxt")
    loaded = tf.saved_model.load(name)
    signature = loaded.signatures["serving_default"]
    results[name] = {"CPU": runs(signature), "XLA": runs(tf.function(lambda x: signature(x=x), jit_compile=True, autograph=False))}
print(json.dumps(results))
`;

liveSuite("tensorflow", "SavedModels that TensorFlow writes", (python) => {
  test("each lacks a kernel exactly where running it fails, in its binary and its text form", async () => {
    const folder = scratchFolder();
    const expected = runPythonJson(python, SAVE_TENSORFLOW, null, folder);
    for (const form of ["", "-text"]) {
      const actual = {};
      for (const name in expected) {
        const runsOn = async (device) =>
          (await checkModel(`${folder}/${name}${form}`, device)).ops.every(({ how }) => how !== "raises");
        actual[name] = { CPU: await runsOn("CPU"), XLA: await runsOn("XLA") };
      }
      assert.deepEqual(actual, expected);
    }
  });
});
