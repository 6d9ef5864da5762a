import assert from "node:assert/strict";
import { commandIn } from "../../support/command";

const TORCH = "torch-2.7,torch-2.14";

/** Each change in a few words. Also holds the shortcuts equal to the plain reader. */
function upgrade(fixture, releases = TORCH) {
  const oplens = commandIn(fixture);
  const run = (...more) => oplens("diff", "--releases", releases, "--format", "json", ...more).stdout;
  const output = run();
  assert.equal(run("--exhaustive"), output);
  return JSON.parse(output).changes.map(({ op, kind, key, breaking }) =>
    [op, kind, key, breaking && "breaking"].filter(Boolean).join(" "),
  );
}

suite("oplens diff --releases", () => {
  test("names the files that it could not read whole", () => {
    const oplens = commandIn({ "ops.py": 'import os, torch\ntorch.library.impl(os.name, "CPU", f)\n' });
    const { uncompared } = JSON.parse(oplens("diff", "--releases", TORCH, "--format", "json").stdout);
    assert.deepEqual(uncompared, [{ file: "ops.py", reason: "it has registrations that could not be read" }]);
  });

  test("lists the called ops that were removed or changed, at their calls", () => {
    const oplens = commandIn({
      "src/use.py":
        "import torch\ntorch.ops.aten.qr.default(x)\ntorch.ops.aten.tril.default(x)\ntorch.ops.aten.sin(x)\n",
    });
    const { stdout, status } = oplens("diff", "--releases", TORCH, "src", "--fail-on-breaking");
    assert.equal(
      stdout,
      `Breaking
  aten::qr  Removed. (src/use.py:2)
    - aten::qr(Tensor self, bool some=True) -> (Tensor Q, Tensor R)

Not breaking
  aten::tril  Schema changed, and old calls still fit. (src/use.py:3)
    - aten::tril(Tensor self, int diagonal=0) -> Tensor
    + aten::tril(Tensor self, SymInt diagonal=0) -> Tensor

2 changes from torch-2.7 to torch-2.14: 1 breaking.
`,
    );
    assert.equal(status, 1);
  });

  test("an overload that is gone counts only where a call needs it", () => {
    assert.deepEqual(upgrade({ "use.py": "import torch\ntorch.ops.aten.sort(x, 0)\n" }), []);
    assert.deepEqual(upgrade({ "use.py": "import torch\ntorch.ops.aten.sort.dimname(x, 'N')\n" }), [
      "aten::sort.dimname removed breaking",
    ]);
  });

  test("what only a test calls is not breaking", () => {
    assert.deepEqual(upgrade({ "test/test_qr.py": "import torch\ntorch.ops.aten.qr.default(x)\n" }), [
      "aten::qr removed",
    ]);
  });

  test("a backend is told of the schema that its kernel no longer fits, and of the new ops that it lacks", () => {
    const changes = upgrade(`
      //- backend.cpp
      at::Tensor all_reduce(const at::Tensor& self, std::string op, std::string group) { return self; }
      TORCH_LIBRARY_IMPL(_c10d_functional, XLA, m) { m.impl("all_reduce", all_reduce); }
      TORCH_LIBRARY_IMPL(_, XLA, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&on_cpu>()); }
      #if TORCH_VERSION_MINOR >= 14
      TORCH_LIBRARY_IMPL(aten, XLA, m) { m.impl("_philox_key_split", split); }
      #endif`);
    assert.equal(changes[0], "_c10d_functional::all_reduce schema breaking");
    assert.ok(changes.includes("aten::linalg_polar added XLA"));
    assert.deepEqual(
      changes.filter((change) => change.includes("_philox_key_split")),
      ["aten::_philox_key_split added"],
    );
    assert.ok(changes.length < 60, "the changes to PyTorch's own kernels are left out");
  });

  test("a kernel that the files register for only one of the releases is a change", () => {
    const changes = upgrade(`
      //- ops.cpp
      TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); }
      #if TORCH_VERSION_MINOR < 10
      TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("f", f); }
      #endif`);
    assert.deepEqual(changes, ["demo::f kernel CPU breaking"]);
  });

  test("a TensorFlow plug-in is told of new ops, and a CPU build is not said to have lost GPU kernels", () => {
    const plugin = { "k.cc": 'REGISTER_KERNEL_BUILDER(Name("Relu").Device("NPU"), ReluOp);' };
    assert.ok(upgrade(plugin, "tensorflow-2.6,tensorflow-2.19").includes("ApproxTopK added NPU"));
    const caller = { "use.py": "import tensorflow as tf\ntf.raw_ops.Relu(features=x)\n" };
    assert.deepEqual(upgrade(caller, "tensorflow-2.14-gpu,tensorflow-2.15"), []);
  });

  test("anything but two releases of one framework is refused in one line", () => {
    const oplens = commandIn({});
    const refusals = [
      [["--releases", "torch-2.7"], /two releases of one framework/],
      [["--releases", "torch-2.7,torch-2.7.1"], /two releases of one framework/],
      [["--releases", "torch-2.7,tensorflow-2.19"], /two releases of one framework/],
      [["--releases", "torch-2.7,next"], /there is no release "next"; use torch-2\.4/],
      [["--releases", TORCH, "--catalog", "none"], /cannot be used with/],
      [[], /needs a revision/],
    ];
    for (const [args, reason] of refusals) {
      const { status, stdout, stderr } = oplens("diff", ...args);
      assert.deepEqual([status, stdout, stderr.split("\n").length], [2, "", 2]);
      assert.match(stderr, reason);
    }
  });
});
