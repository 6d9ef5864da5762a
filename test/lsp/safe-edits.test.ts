import assert from "node:assert/strict";
import { CAPABILITIES, closeEditors, openEditor } from "../support/editor";

const DEFINITION = 'TORCH_LIBRARY(demo, m) {\n  m.def("scale(Tensor x) -> Tensor");\n}\n';
const CONFIRMING = {
  ...CAPABILITIES,
  workspace: { ...CAPABILITIES.workspace, workspaceEdit: { documentChanges: true, changeAnnotationSupport: {} } },
};

suite("rename: places that the index does not prove", () => {
  teardown(closeEditors);
  const rename = (editor, file = "ops.cpp") =>
    editor.request("textDocument/rename", { ...editor.at(file, '"s|cale'), newName: "resize" });
  const files = {
    "ops.cpp": `${DEFINITION}void scale();\n`,
    "use.py": "import torch\ndef f(ops, scale):\n    torch.ops.vendor.scale(scale)\n    return ops.scale(1)\n",
    "README.md": "Call `torch.ops.demo.scale`.\n",
  };

  test("they are edits to confirm", async () => {
    const editor = await openEditor(files, { capabilities: CONFIRMING });
    const { documentChanges, changeAnnotations } = await rename(editor);
    const shown = documentChanges.flatMap(({ textDocument: { uri }, edits }) =>
      edits.map(({ range, annotationId }) => [
        editor.show({ uri, range }),
        changeAnnotations[annotationId]?.needsConfirmation,
      ]),
    );
    assert.deepEqual(shown, [
      ["ops.cpp:2 scale", undefined],
      ["use.py:4 scale", true],
      ["README.md:1 scale", true],
    ]);
  });

  test("so is a docstring's mention", async () => {
    const editor = await openEditor({ "ops.cpp": DEFINITION, "doc.py": '"""\nscale(x) doubles x.\n"""\nscale = 2\n' });
    await rename(editor);
    assert.match(editor.sent("window/showMessage")[0].message, /: doc\.py:2\.$/);
  });

  test("an editor that cannot ask is told of them", async () => {
    const editor = await openEditor(files);
    assert.deepEqual(Object.keys((await rename(editor)).changes).map(editor.nameOf), ["ops.cpp"]);
    assert.match(editor.sent("window/showMessage")[0].message, /use\.py:4, README\.md:1\.$/);
  });

  test("another platform's kernel is renamed, and another namespace's is not", async () => {
    const block = (namespace, name) => `TORCH_LIBRARY_IMPL(${namespace}, MPS, m) { m.impl("${name}", f); }\n`;
    const kernels = (name) => `#if 0\n${block("demo", name)}${block("vendor", "scale")}#endif\n`;
    const editor = await openEditor({ "ops.cpp": DEFINITION, "k.cpp": kernels("scale") });
    await editor.apply(await rename(editor));
    assert.equal(editor.text("k.cpp"), kernels("resize"));
  });

  test("calls in an outer folder are renamed", async () => {
    const use = "import torch\ntorch.ops.demo.scale(1)\n";
    const editor = await openEditor({ "inner/ops.cpp": DEFINITION, "use.py": use }, { folders: ["", "inner"] });
    await editor.apply(await rename(editor, "inner/ops.cpp"));
    assert.equal(editor.text("use.py"), use.replace("scale", "resize"));
  });

  test("a closed file that is not UTF-8 is not edited", async () => {
    const kernel = Buffer.from(
      'TORCH_LIBRARY_IMPL(demo, CPU, m) { /* \xcb\xf5\xb7\xc5 */ m.impl("scale", f); }',
      "latin1",
    );
    const editor = await openEditor({ "ops.cpp": DEFINITION, "k.cpp": kernel });
    await assert.rejects(rename(editor), /k\.cpp is not UTF-8/);
  });
});

suite("generators: where the code lands", () => {
  teardown(closeEditors);
  const params = (editor, id, file, op, answer) => ({ id, uri: editor.uri(file), op, answer });
  const generate = async (editor, id, file, op, answer, picked?) => {
    const { edit } = await editor.request("oplens/generate", { ...params(editor, id, file, op, answer), picked });
    await editor.apply(edit);
  };
  const cuda = "namespace ext {\nTORCH_LIBRARY_IMPL(demo, CUDA, m) {\n}\n}\n";

  test("a CUDA kernel goes into the CUDA block of the .cu file, in its namespace", async () => {
    const editor = await openEditor({ "muladd.cpp": DEFINITION, "cuda/muladd.cu": cuda, "cuda/other.cu": cuda });
    await generate(editor, "torch/cpp-kernel", "muladd.cpp", "demo::scale", "cuda");
    assert.match(
      editor.text("cuda/muladd.cu"),
      /namespace ext \{\n[^]*scale_cuda\([^]*CUDA, m\) \{\n {2}m\.impl\("scale"/,
    );
    assert.equal(editor.text("muladd.cpp"), DEFINITION);
  });

  test("where several files would do, the user is asked", async () => {
    const editor = await openEditor({ "ops.cpp": DEFINITION, "a.cu": cuda, "b.cu": cuda });
    const request = ["torch/cpp-kernel", "ops.cpp", "demo::scale", "CUDA"] as const;
    assert.deepEqual((await editor.request("oplens/followUp", params(editor, ...request))).choices, ["a.cu", "b.cu"]);
    await generate(editor, ...request, ["b.cu"]);
    assert.match(editor.text("b.cu"), /scale_cuda/);
  });

  test("a new operator in a .cu file is defined where CPU builds have it", async () => {
    const editor = await openEditor({ "ops.cpp": DEFINITION, "k.cu": cuda });
    await generate(editor, "torch/cpp-operator", "k.cu", undefined, "blend(Tensor x) -> Tensor");
    assert.match(editor.text("ops.cpp"), /m\.def\("blend[^]*blend_cpu/);
    assert.match(editor.text("k.cu"), /blend_cuda/);
    assert.doesNotMatch(editor.text("k.cu"), /m\.def|blend_cpu/);
  });

  test("a fake never goes into setup.py", async () => {
    const editor = await openEditor({ "pk/csrc/ops.cpp": DEFINITION, "setup.py": "" });
    await generate(editor, "torch/fake", "setup.py", "demo::scale", "");
    assert.match(editor.text("pk/demo_fakes.py"), /register_fake/);
  });

  test("a Python operator that could not run is refused", async () => {
    const editor = await openEditor({ "p.py": "" });
    for (const [schema, reason] of [
      ["lambda(Tensor x)", /keyword/],
      ["torch(Tensor x)", /needs Python's own torch/],
      ["f(Tensor x, Tensor x)", /two arguments named x/],
    ])
      await assert.rejects(
        generate(editor, "torch/python-operator", "p.py", undefined, `demo::${schema} -> Tensor`),
        reason,
      );
  });

  const kernel = (device, type) =>
    `REGISTER_KERNEL_BUILDER(Name("Zap").Device(DEVICE_${device}).TypeConstraint<${type}>("T"), Z);\n`;
  const zap = {
    "ops.cc": `namespace tensorflow {\nREGISTER_OP("Zap").Input("x: T").Attr("T: {float, double, int32}").SetShapeFn(f);\n}\n`,
    "k.cc": `namespace tensorflow {\nnamespace addons {\n${kernel("CPU", "float")}#if GOOGLE_CUDA\n${kernel("GPU", "float")}#endif\n}\n}\n`,
    "oplens.json": JSON.stringify({
      configurations: { default: { undefines: ["GOOGLE_CUDA"] }, cuda: { defines: ["GOOGLE_CUDA=1"] } },
    }),
  };

  test("a TensorFlow kernel is for a device, and then for the types that no configuration has", async () => {
    const editor = await openEditor(zap, { settings: { configuration: "default" } });
    const asking = (answer) =>
      editor.request("oplens/followUp", params(editor, "tensorflow/kernel", "ops.cc", "Zap", answer));
    await assert.rejects(asking("double"), /"double" is not a device/);
    assert.deepEqual((await asking("gpu")).choices, ["double", "int32"]);
    await generate(editor, "tensorflow/kernel", "ops.cc", "Zap", "GPU", ["double"]);
    assert.match(
      editor.text("k.cc"),
      /#if GOOGLE_CUDA\n[^]*\(T\) \\\n.*\nREGISTER_ZAP_GPU_OP\(double\);\n#undef \w+\n#endif\n\}\n\}\n$/,
    );
  });

  test("a refusal gives its reason", async () => {
    const fake = 'import torch\n@torch.library.register_fake("demo::scale")\ndef _(x): return x + 1\n';
    const editor = await openEditor({ ...zap, "ops.cpp": DEFINITION, "f.py": fake });
    const reason = (op) => editor.request("oplens/refusal", { command: "addFake", uri: editor.uri("f.py"), op });
    assert.match(await reason("Zap"), /TensorFlow op, and those have no fake/);
    assert.match(await reason("demo::scale"), /already has a fake/);
  });

  test("each op's example call is answered, and a device may be in any case", async () => {
    const editor = await openEditor({ ...zap, "ops.cpp": DEFINITION });
    for (const op of ["Zap", "MatMul", "demo::scale"]) {
      for (const call of [
        await editor.request("oplens/exampleCall", { op }),
        op === "demo::scale" ? "CUDA" : "Cpu T=float",
      ])
        assert.ok((await editor.request("oplens/resolve", { op, call })).sections.length > 0);
    }
  });

  test("a header is made from the text on the screen, and from a folder of graphs", async () => {
    const editor = await openEditor({ "m/a.ops_list": '[["Typo", "TypoOp"]]', "m/b.ops_list": '[["Abs", "AbsOp"]]' });
    await editor.type("m/a.ops_list", '[["Neg", "NegOp"]]');
    const { text } = await editor.request("oplens/selection", { output: "header", models: [editor.uri("m")] });
    assert.deepEqual(text.match(/"(Typo|Abs|Neg)"/g), ['"Abs"', '"Neg"']);
  });
});

suite("links and tables", () => {
  teardown(closeEditors);
  const links = async (editor, op) =>
    (await editor.request("oplens/table", { op })).sections
      .flatMap(({ rows = [] }) => rows.flat(2))
      .flatMap(({ location }) => (location ? [editor.show(location)] : []));

  test("a kernel's link opens its body, past a prototype", async () => {
    const ops = `at::Tensor scale_cpu(at::Tensor x);\n${DEFINITION}TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("scale", scale_cpu); }`;
    const editor = await openEditor({
      "ops.cpp": ops,
      "k.cpp": "at::Tensor\nscale_cpu(at::Tensor x) {\n  return x;\n}\n",
    });
    assert.ok((await links(editor, "demo::scale")).includes("k.cpp:2 scale_cpu"));
  });

  test("and past a backend's list, to the right overload", async () => {
    const method = (parameters) => `at::Tensor XLANativeFunctions::sum(${parameters}) {}\n`;
    const editor = await openEditor({
      "xla.yaml": "backend: XLA\ncpp_namespace: x\nsupported:\n  - sum.dim_IntList\n",
      "k.cpp": method("T self, D dtype") + method("T self, L dim, bool keepdim, D dtype"),
    });
    assert.ok((await links(editor, "aten::sum.dim_IntList")).includes("k.cpp:2 XLANativeFunctions::sum"));
  });

  test("a what-if table has the rows of the keys that were given", async () => {
    const editor = await openEditor({});
    const { sections } = await editor.request("oplens/whatIf", { keys: ["CPU", "CUDA", "Autograd"] });
    assert.deepEqual(sections[1].rows.map(([[{ text }]]) => text).slice(-2), ["CUDA", "AutogradCUDA"]);
  });

  test("on an ONNX symbolic, the opsets come first", async () => {
    const symbolic =
      'import torch\ndef s(g, x): return x\ntorch.onnx.register_custom_op_symbolic("demo::scale", s, 9)\n';
    const kernel = 'TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("scale", f); }';
    const editor = await openEditor({ "ops.cpp": DEFINITION + kernel, "s.py": symbolic });
    assert.match(await editor.hover("s.py", "demo::s|cale"), /^(?:(?!CPU)[^])*opset[^]*CPU/i);
  });

  test("an unclosed entry of an ops list is reported on its own line", async () => {
    const editor = await openEditor({
      "a.ops_list": '[\n  ["Abs", "AbsOp",\n  ["Neg", "NegOp"]\n]\n',
      "b.ops_list": '[\n  ["Abs", "AbsOp"],\n  ["Neg", "NegOp"\n]\n',
    });
    assert.deepEqual(
      (await editor.problems()).map((problem) => problem.split(" ")[0]),
      ["a.ops_list:2", "b.ops_list:3"],
    );
  });
});
