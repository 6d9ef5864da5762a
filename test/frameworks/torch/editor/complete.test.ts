import assert from "node:assert/strict";
import { complete } from "../../../../server/src/frameworks/torch/editor/complete";
import { openFixture } from "../../../support/fixture";

suite("PyTorch completion", () => {
  let registry;
  suiteSetup(async () => {
    ({ registry } = await openFixture(`
      //- ops.cpp
      TORCH_LIBRARY(demo, m) {
        m.def("scale(Tensor x) -> Tensor");
        m.def("scale.out(Tensor x, *, Tensor(a!) out) -> Tensor(a!)");
      }
      //- libs.py
      import torch
      SHARED = torch.library.Library("demo", "FRAGMENT")`));
  });

  const at = (name, marked) => {
    const offset = marked.indexOf("|");
    const found = complete({ file: `/w/${name}`, text: marked.replace("|", ""), offset }, registry);
    return found && { typed: marked.slice(found.start, offset), labels: found.items.map(({ label }) => label) };
  };
  const cpp = (text) => at("a.cu", text);
  const python = (text) => at("a.py", `import torch\n${text}`);
  const OPS = ["scale", "scale.out"];
  const offers = (found, yes, no) =>
    assert.deepEqual(
      [yes, no].map((label) => found.labels.includes(label)),
      [true, false],
    );

  test("C++: the ops of the block's namespace", () => {
    const block = "TORCH_LIBRARY_IMPL(demo, CPU, lib) {\n  lib.impl(";
    assert.deepEqual(cpp(`${block}"scale.o|`), { typed: "scale.o", labels: OPS });
    assert.deepEqual(cpp(`${block}TORCH_SELECTIVE_NAME("demo::|"`).labels, ["demo::scale", "demo::scale.out"]);
    assert.deepEqual(cpp(`${block}"|", f);\n}`).labels, OPS);
  });

  test("C++: keys", () => {
    offers(cpp("TORCH_LIBRARY_IMPL(demo, Au|"), "AutogradHIP", "cuda");
    offers(cpp("STABLE_TORCH_LIBRARY_IMPL(demo, |, m)"), "CUDA", "AutogradHIP");
    assert.equal(cpp('m.impl("f", torch::dispatch(c10::DispatchKey::CU|').typed, "CU");
  });

  test("C++: nowhere else", () => {
    const block = "TORCH_LIBRARY_IMPL(demo, CPU, m) {";
    for (const rest of [
      ' m.impl("scale", |',
      ' m.impl("scale", "|',
      ' // m.impl("|',
      ' other.impl("|',
      ' } m.impl("|',
      ' m.def("|',
    ]) {
      assert.equal(cpp(block + rest), undefined, rest);
    }
    assert.equal(cpp("TORCH_LIBRARY_IMPL(demo, CPU, |"), undefined);
  });

  test("Python: namespaces, names and overloads after torch.ops", () => {
    offers(python("torch.ops.|"), "demo", "scale");
    assert.deepEqual(python("y = torch.ops.demo.sc|"), { typed: "sc", labels: ["scale"] });
    assert.deepEqual(python("mine = torch.ops.demo\nmine.scale.|").labels, ["default", "out"]);
  });

  test("Python: the ops of a library, wherever it is made", () => {
    assert.deepEqual(python('lib = torch.library.Library("demo", "IMPL")\nlib.impl("|').labels, OPS);
    assert.deepEqual(python('from libs import SHARED\n@impl(SHARED, "|').labels, OPS);
    assert.deepEqual(python("@torch.library.register_fake('demo::|").labels, ["demo::scale", "demo::scale.out"]);
  });

  test("Python: keys, device types or both, as the parameter takes", () => {
    offers(python('lib.impl("scale", f(1, 2), "|'), "CUDA", "cuda");
    offers(python('Library("demo", "IMPL", dispatch_key="|'), "CUDA", "AutogradHIP");
    offers(python('@torch.library.custom_op("a::b", mutates_args=(), device_types=("cpu", "|'), "cuda", "CUDA");
    offers(python('torch.library.impl("demo::scale", "|'), "default", "scale");
    offers(python('d = PythonDispatcher()\nd.register(["CPU", "|'), "XLA", "CUDA");
  });

  test("Python: nowhere else", () => {
    const places = [
      "torch.|",
      "torch.ops.demo.scale.out.|",
      "# torch.ops.|",
      'print("|',
      'Library("demo", "|',
      'atexit.register("|',
      'lib.impl("scale"|',
    ];
    for (const text of places) assert.equal(python(text), undefined, text);
  });

  test("YAML: aten's ops in a backend's lists, and nowhere else", () => {
    const head = "backend: XLA\r\ncpp_namespace: torch_xla\r\n";
    offers(at("xla.yaml", `${head}supported:\r\n  - abs\r\n  - add.|`), "add.Tensor", "scale");
    offers(at("xla.yaml", "backend: |\ncpp_namespace: x"), "Lazy", "Autograd");
    assert.equal(at("xla.yaml", `${head}non_native:\n  - |`), undefined);
    assert.equal(at("ci.yaml", "backend: s3\nsupported:\n  - |"), undefined);
  });
});
