import assert from "node:assert/strict";
import { summaryOf } from "../../../server/src/workspace/queries/summary";
import { commandIn } from "../../support/command";
import { openFixture } from "../../support/fixture";

const unreadIn = async (files) =>
  (await openFixture(files)).workspace.unread().map(({ reason, count }) => `${count}: ${reason}`);

suite("what looks like a registration and gave no fact is listed", () => {
  const cases = {
    "a file of an unknown ending": [{ "k.zcu": "TORCH_LIBRARY(demo, m) {}" }, /^1: files with this ending/],
    "a block macro that no header defines": [
      { "k.cpp": 'MY_TORCH_LIBRARY(demo, m) { m.def("f() -> ()"); }' },
      /MY_TORCH_LIBRARY/,
    ],
    "a kernel macro that no header defines": [
      { "k.cc": "namespace tensorflow { REGISTER_GPU_KERNELS(float); }" },
      /REGISTER_GPU_KERNELS/,
    ],
    "a wrapper from outside": [
      { "k.py": 'from kit import register_custom_op\n@register_custom_op("a::b")\ndef f(x): ...' },
      /looks like a wrapper/,
    ],
    "a library that is handed in": [
      { "k.py": 'def add(lib, f):\n    lib.impl("scale", f, "CPU")' },
      /Library object was not found/,
    ],
    "a list of ops in a layout of its own": [
      { "ops.yaml": "ours:\n- func: a\n  dispatch:\n    X: f\n- func: b\n  dispatch:\n    X: g\n" },
      /^2: this list of ops/,
    ],
    "a template over the C API, once for each use": [
      {
        "kernel.h":
          "template <class Op, class... More> class Def<Op, More...> { void Add() { auto* b = TF_NewKernelBuilder(Op::name); } };",
        "a.cc": '#include "kernel.h"\nvoid f() { Def<A>::Add(); Def<B>::Add(); }',
        "b.cc": '#include "kernel.h"\nusing K = Def<C>;',
      },
      /^3: the uses of `Def`/,
    ],
  };
  for (const [title, [files, expected]] of Object.entries<[object, RegExp]>(cases)) {
    test(title, async () => {
      const [only, ...others] = await unreadIn(files);
      assert.match(only, expected);
      assert.deepEqual(others, []);
    });
  }

  test("but not another framework's macro, a quotation, or a function that is only named like a wrapper", async () => {
    const files = {
      "k.cc": "REGISTER_GPU_KERNELS(float);",
      "notes.md": "TORCH_LIBRARY(demo, m) {}",
      "k.py": 'from kit import is_custom_op\nis_custom_op("a::b")',
    };
    assert.deepEqual(await unreadIn(files), []);
  });
});

suite("a branch that is off only because nothing decides its macro", () => {
  const FILES = {
    "ops.cpp": `TORCH_LIBRARY(demo, m) {
  m.def("scale(Tensor x) -> Tensor");
  m.def("shift(Tensor x) -> Tensor");
  m.impl("shift", torch::kCUDA, shift);
#ifdef FAST
  m.def("fused(Tensor x, int n) -> Tensor");
  m.impl("scale", torch::kCUDA, fast);
  m.impl("scale", torch::kCPU, fast);
#else
  m.impl("scale", torch::kCPU, slow);
#endif
}`,
    "fakes.py": 'import torch\n@torch.library.register_fake("demo::fused")\ndef fused(x): ...',
  };

  test("is counted and judged, and is no rival of its #else", async () => {
    const { workspace } = await openFixture(FILES);
    const { ops, registrations, unread, behindMacros } = summaryOf(workspace);
    assert.deepEqual(
      { ops, registrations, unread, behindMacros },
      { ops: 3, registrations: 5, unread: 0, behindMacros: [{ macro: "FAST", registrations: 3 }] },
    );
    const [finding, ...others] = workspace.findings();
    assert.deepEqual([finding.code, finding.fixes, others], ["torch/arity-mismatch", undefined, []]);
    assert.match(finding.message, /This holds when FAST is set\./);
  });

  test("is counted in each configuration that reaches a part of it", async () => {
    const kernel = (device) => `REGISTER_KERNEL_BUILDER(Name("Own").Device(DEVICE_${device}), K);`;
    const text = `#if FAST\n${kernel("CPU")}\n#if GOOGLE_CUDA\n${kernel("GPU")}\n#endif\n#endif`;
    const { workspace } = await openFixture({ "a.cc": text });
    assert.deepEqual(summaryOf(workspace).behindMacros, [{ macro: "FAST", registrations: 2 }]);
  });

  test("is marked in the table and in the coverage", () => {
    const oplens = commandIn(FILES);
    assert.match(oplens("table", "demo::scale").stdout, /CUDA +fast \(ops.cpp:7\) +only when FAST is set/);
    assert.match(oplens("coverage", "--format", "json").stdout, /when FAST is set/);
  });

  test("is marked in TensorFlow's table", () => {
    const text =
      'REGISTER_OP("Own");\n#ifdef FAST\nREGISTER_KERNEL_BUILDER(Name("Own").Device(DEVICE_CPU), K);\n#endif';
    assert.match(commandIn({ "a.cc": text })("table", "Own").stdout, /CPU +any +no kernel \(some when FAST is set\)/);
  });

  test("is not judged where a registration has branches of its own", async () => {
    const text =
      '#ifdef MKL\nREGISTER_OP("Pool")\n#ifdef OLD\n.Output("w: float")\n#else\n.Output("w: uint8")\n#endif\n;\n#endif';
    assert.deepEqual((await openFixture({ "a.cc": text })).workspace.findings(), []);
  });
});

suite("a fault in a macro's body", () => {
  test("is one finding, with the other uses as related places", async () => {
    const text = `REGISTER_OP("Own").Attr("T: type");
#define INNER(T) REGISTER_KERNEL_BUILDER(Name("Own").Device(DEVICE_CPU).TypeConstraint<T>("T").TypeConstraint<int32>("U"), K);
TF_CALL_float(INNER);
TF_CALL_half(INNER);
TF_CALL_double(INNER);`;
    const [finding, ...others] = (await openFixture({ "a.cc": text })).workspace.findings();
    assert.deepEqual(others, []);
    assert.equal(finding.related.filter(({ message }) => message.startsWith("Another use")).length, 2);
  });
});
