import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { addCppKernel, newCppOperator } from "../../server/src/frameworks/torch/generate/cpp";
import { applyEdits, lineOf, openFixtureOnDisk } from "../support/fixture";
import { liveSuite, runPythonJson } from "./support";
import { BUILD } from "./torch-support";

const SCHEMAS = [
  "blend(Tensor x, Tensor? y=None, float weight=0.5, *, str mode='mean', bool exact=False) -> Tensor",
  "blend.out(Tensor x, Scalar alpha, Scalar? beta, *, Tensor(a!) out) -> Tensor(a!)",
  "lists(Tensor[] xs, Tensor?[] at, int[2] by, int[]? to, float[]? scales, bool[2] mask, bool[] flags) -> Tensor[]",
  "sizes(Tensor x, SymInt n, SymInt? m, SymInt[] shape, SymInt[]? strides) -> (Tensor, SymInt, int[])",
  "options(Tensor x, ScalarType? dtype, Layout layout, Device? device, MemoryFormat? format, Generator? generator) -> ()",
  "names(str[] words, Dict(str, Tensor) table, Scalar[] values, int[][] rows, complex z, Any default) -> (str, Tensor?)",
];

/** A schema's arguments and results, and a kernel's result and parameters. */
const PAIRS = [
  ["(Tensor x, SymInt n) -> ()", "void", "c10::DispatchKeySet, Tensor, int64_t"],
  ["(Tensor x, SymInt n) -> ()", "void", "Tensor, const c10::SymInt&"],
  ["(Tensor x, SymInt n, SymInt m) -> ()", "void", "Tensor, c10::SymInt, const c10::SymInt&"],
  ["(Tensor x, SymInt n, SymInt m) -> ()", "void", "Tensor, c10::SymInt, int64_t"],
  ["(Tensor x, SymInt[] n) -> ()", "void", "Tensor, std::vector<c10::SymInt>"],
  ["(Tensor x, SymInt[2]? n) -> ()", "void", "Tensor, at::OptionalIntArrayRef"],
  ["(Tensor x, int n) -> ()", "void", "Tensor, c10::SymInt"],
  ["(Tensor x, int? n) -> ()", "void", "Tensor, int64_t"],
  ["(Tensor x, ScalarType t) -> ()", "void", "Tensor, int64_t"],
  ["(Tensor x, int t) -> ()", "void", "Tensor, at::ScalarType"],
  ["(Tensor x, Generator? g) -> ()", "void", "Tensor, std::optional<at::Generator>"],
  ["(Tensor x, Generator g) -> ()", "void", "Tensor, at::Generator"],
  ["(Tensor x, float a) -> ()", "void", "Tensor, const at::Scalar&"],
  ["(Tensor(a!) x, int[2] n) -> ()", "void", "const Tensor&, std::vector<int64_t>"],
  ["(Tensor x) -> SymInt", "int64_t", "Tensor"],
  ["(Tensor x) -> Tensor", "std::tuple<Tensor>", "Tensor"],
  ["(Tensor x) -> (Tensor, Tensor)", "std::vector<Tensor>", "Tensor"],
  ["(Tensor x) -> Tensor", "void", "Tensor"],
];

liveSuite("torch", "C++ for real PyTorch", (python) => {
  test("generated operators and kernels compile, load and run, and check finds nothing in them", async () => {
    const stable = "#include <torch/csrc/stable/library.h>\n";
    const { workspace, registry, root, file } = await openFixtureOnDisk({ "ops.cpp": "", "stable.cpp": stable });
    const generate = (generator, name, request) =>
      applyEdits(workspace, root, generator.generate({ file: file(name), ...request }, registry));
    for (const schema of SCHEMAS) await generate(newCppOperator, "ops.cpp", { answer: `made::${schema}` });
    await generate(addCppKernel, "ops.cpp", { op: "made::blend", answer: "Meta" });
    for (const op of [
      "aten::empty.memory_format",
      "aten::add.out",
      "aten::index.Tensor",
      "aten::cat",
      "aten::resize_",
    ]) {
      await generate(addCppKernel, "ops.cpp", { op, answer: "PrivateUse1" });
    }
    await generate(newCppOperator, "stable.cpp", { answer: "made::boxed(Tensor x, int[] by, float? w) -> Tensor" });
    assert.deepEqual(workspace.findings(), []);

    const errors = runPythonJson(
      python,
      `${BUILD}
build("ops.cpp"), build("stable.cpp")
def error(op, *args):
    try:
        op(*args)
    except RuntimeError as raised:
        return str(raised)
x, ops = torch.ones(1), torch.ops.made
print(json.dumps([error(ops.blend, x), error(ops.blend, x.to("meta")), error(ops.boxed, x, [1], None)]))`,
      null,
      root,
    );
    assert.match(errors[0], /made::blend is not implemented for CPU/);
    assert.match(errors[1], /made::blend is not implemented for Meta/);
    assert.match(errors[2], /made::boxed is not implemented for CPU/);
  });

  test("generated CUDA kernels go to the .cu file, and compile and load where nvcc is found", async function () {
    if (spawnSync("nvcc", ["--version"]).status !== 0) this.skip();
    const { workspace, registry, root, file } = await openFixtureOnDisk({
      "ops.cpp": '#include <torch/library.h>\nTORCH_LIBRARY(made, m) { m.def("old(Tensor x, float k) -> Tensor"); }\n',
      "ops.cu": "#include <torch/library.h>\nnamespace made {\nTORCH_LIBRARY_IMPL(made, CUDA, m) {}\n}\n",
    });
    const generate = (generator, name, request) =>
      applyEdits(workspace, root, generator.generate({ file: file(name), ...request }, registry));
    await generate(addCppKernel, "ops.cpp", { op: "made::old", answer: "CUDA" });
    await generate(newCppOperator, "ops.cu", { answer: `made::${SCHEMAS[0]}` });
    assert.deepEqual(workspace.findings(), []);

    const script = `${BUILD}
def kernels():
    has = torch._C._dispatch_has_kernel_for_dispatch_key
    return [[key for key in ("CPU", "CUDA") if has(op, key)] for op in ("made::old", "made::blend")]
build("ops.cpp")
without = kernels()
build("ops.cu")
print(json.dumps([without, kernels()]))`;
    const [withoutCuda, withCuda] = runPythonJson(python, script, null, root);
    assert.deepEqual(withoutCuda, [[], ["CPU"]]);
    assert.deepEqual(withCuda, [["CUDA"], ["CPU", "CUDA"]]);
  });

  test("a signature is reported where PyTorch refuses it, and only there", async () => {
    const head = ["#include <ATen/core/Tensor.h>", "#include <torch/library.h>", "using at::Tensor;"];
    const cases = PAIRS.map(
      ([schema, result, parameters], n) =>
        `${result} f${n}(${parameters}) { throw 0; } extern "C" bool refuses${n}() { try { ` +
        `auto m = MAKE_TORCH_LIBRARY(pair${n}); m.def("f${schema}"); m.impl("f", &f${n}); ` +
        `} catch (const c10::Error&) { return true; } return false; }`,
    );
    const { workspace, root } = await openFixtureOnDisk({ "pairs.cpp": [...head, ...cases, ""].join("\n") });
    const script = `${BUILD}
library = ctypes.CDLL(build("pairs.cpp"))
print(json.dumps([n for n in range(json.load(sys.stdin)) if library[f"refuses{n}"]() & 1]))`;
    const refused = runPythonJson(python, script, PAIRS.length, root);
    const reported = workspace.findings().map((finding) => lineOf(finding.span) - head.length - 1);
    assert.deepEqual(
      reported.map((n) => PAIRS[n]),
      refused.map((n) => PAIRS[n]),
    );
  });
});
