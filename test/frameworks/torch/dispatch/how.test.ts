import assert from "node:assert/strict";
import { coverage } from "../../../../server/src/frameworks/torch/dispatch/coverage";
import { resolve } from "../../../../server/src/frameworks/torch/dispatch/resolve";
import { describe } from "../../../../server/src/frameworks/torch/editor/describe";
import { openFixture } from "../../../support/fixture";
import { linesOf } from "../reports";

async function open(files) {
  const { registry } = await openFixture(files);
  const rows = new Map(coverage(registry).map((row) => [row.op, row.cells]));
  return {
    rows,
    hows: (key, ...ops) => ops.map((op) => rows.get(op.includes("::") ? op : `aten::${op}`)[key].how).join(" "),
    verdict: (op, device, modes = {}) => linesOf(resolve(op, { device, ...modes }, registry).sections[0])[0],
    hover: (op) => linesOf(describe(op, "brief", registry).sections[0]),
  };
}

const boxed = (name) => `torch::CppFunction::makeFromBoxedFunction<&${name}>()`;
const fallback = (name, body) => `void ${name}(const c10::OperatorHandle& op, torch::jit::Stack* stack) { ${body} }\n`;
const TO_CPU = fallback("to_cpu", "at::native::cpu_fallback(op, stack);");
const REFUSE = fallback("refuse", 'TORCH_CHECK_NOT_IMPLEMENTED(false, "no ", op.schema().name());');
const withFallback = (name) => `TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(${boxed(name)}); }\n`;
const either = (first, second) => `TORCH_LIBRARY_IMPL(_, PrivateUse1, m) {
  if (!getenv("ALLOW_FALLBACK")) m.fallback(${boxed(first)});
  else m.fallback(${boxed(second)});
}`;
const KERNELS = 'TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("add.out", add_out); m.impl("relu", relu); }\n';

suite("how a PyTorch backend runs an op", () => {
  test("by its own kernel, a composite one, its fallback, or not at all", async () => {
    const { hows } = await open({ "a.cpp": TO_CPU + withFallback("to_cpu") + KERNELS });
    assert.equal(
      hows("PrivateUse1", "relu", "linear", "_fft_c2c", "_mps_convolution"),
      "native decomposes falls-back raises",
    );
  });

  test("a structured op is as good as its delegate", async () => {
    const withOne = await open({ "a.cpp": TO_CPU + withFallback("to_cpu") + KERNELS });
    assert.equal(withOne.hows("PrivateUse1", "add.Tensor", "add_.Tensor", "sin"), "native native falls-back");
    const { hows, rows } = await open({ "a.cpp": KERNELS });
    assert.equal(hows("PrivateUse1", "add.Tensor", "sin"), "native raises");
    assert.equal(rows.get("aten::sin").PrivateUse1.state, "inherited");
    assert.match(rows.get("aten::sin").PrivateUse1.reason, /^It runs as aten::sin\.out\./);
  });

  for (const [body, how] of [
    ['TORCH_CHECK(false, "no");', "raises"],
    ['auto name = op.schema().name(); TORCH_WARN(name); throw std::runtime_error("no");', "raises"],
    ['C10_THROW_ERROR(NotImplementedError, "no");', "raises"],
    ['if (strict()) TORCH_CHECK(false, "no"); cpu_fallback(op, stack);', "falls-back"],
    ['if (allowed(op)) return cpu_fallback(op, stack); TORCH_CHECK(false, "no");', "falls-back"],
    ['TORCH_CHECK(false == strict(), "no"); cpu_fallback(op, stack);', "falls-back"],
  ]) {
    test(`a fallback of \`${body}\`: ${how}`, async () => {
      const { hows } = await open({ "a.cpp": fallback("f", body) + withFallback("f") });
      assert.equal(hows("PrivateUse1", "_fft_c2c"), how);
    });
  }

  test("a fallback in Python may only throw too", async () => {
    const howWith = async (body) => {
      const text = `import torch\nlib = torch.library.Library("_", "IMPL")\ndef f(op, *args):\n${body}\nlib.fallback(f, "PrivateUse1")`;
      return (await open({ "a.py": text })).hows("PrivateUse1", "_fft_c2c");
    };
    assert.equal(await howWith("  raise NotImplementedError(op)"), "raises");
    assert.equal(await howWith("  if op in OK:\n    return cpu(op)\n  raise NotImplementedError(op)"), "falls-back");
  });

  test("fallbacks on two run-time paths are both named", async () => {
    const mixed = await open({ "a.cpp": REFUSE + TO_CPU + either("refuse", "to_cpu") });
    assert.equal(mixed.hows("PrivateUse1", "_fft_c2c", "_mps_convolution"), "unknown raises");
    assert.match(mixed.rows.get("aten::_fft_c2c").PrivateUse1.reason, /refuse or to_cpu.*refuse only throws/);
    assert.ok(
      mixed
        .hover("aten::_fft_c2c")
        .includes("PrivateUse1 | refuse (only throws) or to_cpu | backend fallback, chosen at run time"),
    );
    const both = await open({ "a.cpp": REFUSE + fallback("late", "TORCH_CHECK(false);") + either("refuse", "late") });
    assert.equal(both.hows("PrivateUse1", "_fft_c2c"), "raises");
    assert.match(
      mixed.verdict("aten::_fft_c2c", "privateuseone"),
      /^Runs refuse \(only throws\) or to_cpu at PrivateUse1\. Which/,
    );
    assert.match(
      both.verdict("aten::sin", "privateuseone"),
      /^Raises in refuse \(only throws\) or late \(only throws\) at/,
    );
  });

  test("the fallback's function is no native kernel where it is registered for one op", async () => {
    const single = `TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("_fft_c2c", ${boxed("to_cpu")}); }`;
    const { hows } = await open({ "a.cpp": REFUSE + TO_CPU + either("refuse", "to_cpu") + single });
    assert.equal(hows("PrivateUse1", "_fft_c2c"), "falls-back");
  });

  test("a kernel that is off, unread or another library's leaves it unknown", async () => {
    const off = '#ifdef FAST\nTORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("sin.out", f); }\n#endif\n';
    const others = 'TORCH_LIBRARY_IMPL(vision, PrivateUse1, m) { m.impl("nms", f); }';
    const some = await open({ "a.cpp": TO_CPU + withFallback("to_cpu") + off + others });
    assert.equal(some.hows("PrivateUse1", "sin", "cos"), "unknown falls-back");
    assert.equal(some.hows("CPU", "vision::nms"), "unknown");
    const unread = await open({
      "a.cpp": `${KERNELS} TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl(name(), f); }`,
    });
    assert.equal(unread.hows("PrivateUse1", "relu", "linear", "_fft_c2c"), "native decomposes unknown");
    assert.equal(unread.hows("CPU", "_mps_convolution"), "raises");
    const loop = 'import torch\nlib = torch.library.Library("aten", "IMPL", "Meta")\nlib.impl(name(), f)';
    const fakes = await open({ "a.cpp": KERNELS, "a.py": loop });
    assert.deepEqual(
      [fakes.hows("Meta", "_mps_convolution"), fakes.hows("PrivateUse1", "_fft_c2c")],
      ["unknown", "raises"],
    );
  });

  test("a BackendSelect kernel with no backend's kernel below it serves the whole call", async () => {
    const { hows, hover, verdict } = await open({
      "a.cpp": `TORCH_LIBRARY(demo, m) { m.def("open(str path) -> Tensor"); m.def("make(int n) -> Tensor"); }
        TORCH_LIBRARY_IMPL(demo, BackendSelect, m) { m.impl("open", open); m.impl("make", select); }
        TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("make", make); }`,
    });
    assert.equal(hows("CUDA", "demo::open", "demo::make"), "decomposes raises");
    assert.doesNotMatch(hover("demo::open").join("\n"), /raises/);
    assert.match(verdict("demo::open", "cpu"), /^Runs open at BackendSelect\./);
    assert.match(verdict("demo::make", "cuda"), /^Raises NotImplementedError/);
  });

  test("so does an autograd kernel, for its own backend", async () => {
    const { hows, hover, verdict } = await open({
      "a.cpp": `TORCH_LIBRARY(demo, m) { m.def("pick(Tensor x) -> Tensor"); m.def("all(Tensor x) -> Tensor"); m.def("nms(Tensor x) -> Tensor"); }
        TORCH_LIBRARY_IMPL(demo, AutogradCPU, m) { m.impl("pick", pick); }
        TORCH_LIBRARY_IMPL(demo, Autograd, m) { m.impl("all", all); m.impl("nms", nms_autograd); }
        TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("nms", nms); }`,
      "a.py": `import torch
torch.library.define("py::f", "(Tensor x) -> Tensor")
torch.library.register_autograd("py::f", backward)`,
    });
    assert.equal(hows("CPU", "demo::pick", "demo::all", "py::f"), "native decomposes raises");
    assert.equal(hows("CUDA", "demo::pick", "demo::all", "demo::nms"), "raises decomposes raises");
    assert.equal(hover("demo::pick")[0], "CPU | none | the AutogradCPU kernel serves the call, outside inference mode");
    assert.match(verdict("demo::pick", "cpu"), /^Runs pick at AutogradCPU\. It is taken to serve the whole call/);
    assert.match(verdict("demo::pick", "cpu", { inferenceMode: true }), /^Raises NotImplementedError/);
  });

  test("an autograd kernel that asks for the key set passes the call on", async () => {
    const { hows } = await open({
      "a.cpp": `at::Tensor passes(c10::DispatchKeySet keys, const at::Tensor& x);
        at::Tensor serves(const at::Tensor& x);
        TORCH_LIBRARY(demo, m) { m.def("a(Tensor x) -> Tensor"); m.def("b(Tensor x) -> Tensor"); m.def("c(Tensor x) -> Tensor"); }
        TORCH_LIBRARY_IMPL(demo, AutogradCPU, m) { m.impl("a", &passes); m.impl("b", &serves); }`,
      "a.py":
        'import torch\nlib = torch.library.Library("demo", "IMPL")\nlib.impl("c", f, "AutogradCPU", with_keyset=True)',
    });
    assert.equal(hows("CPU", "demo::a", "demo::b", "demo::c"), "raises native raises");
  });

  test("an op that only tests define is left out, with its backend", async () => {
    const defining = (name, key) =>
      `TORCH_LIBRARY(${name}, m) { m.def("f(Tensor x) -> Tensor"); } TORCH_LIBRARY_IMPL(${name}, ${key}, m) { m.impl("f", f); }`;
    const { rows } = await open({ "a.cpp": defining("demo", "CPU"), "test/a.cpp": defining("probe", "XLA") });
    assert.deepEqual([...rows.keys(), ...Object.keys(rows.get("demo::f"))], ["demo::f", "CPU", "CUDA", "Meta"]);
    assert.deepEqual([...(await open({ "test/a.cpp": defining("probe", "XLA") })).rows.keys()], ["probe::f"]);
  });
});
