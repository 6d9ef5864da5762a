import assert from "node:assert/strict";
import { closeEditors, openEditor } from "../../support/editor";
import { parseFixture } from "../../support/fixture";
import { DEFINITIONS, EVERY_LANGUAGE, kernel } from "../samples";

const rename = (editor, name, piece, newName) =>
  editor.request("textDocument/rename", { ...editor.at(name, piece), newName });
const prepare = (editor, name, piece) => editor.request("textDocument/prepareRename", editor.at(name, piece));

suite("rename", () => {
  teardown(closeEditors);

  test("changes an op in all its strings and call sites, and nothing else", async () => {
    const editor = await openEditor(EVERY_LANGUAGE);
    const { range, placeholder } = await prepare(editor, "fakes.py", "demo::sc|ale");
    assert.deepEqual([editor.show({ uri: editor.uri("fakes.py"), range }), placeholder], ["fakes.py:2 scale", "scale"]);
    await editor.apply(await rename(editor, "model.py", "demo.sc|ale", "stretch"));
    await editor.apply(await rename(editor, "model.pbtxt", "Bo|ost", "Amplify"));
    for (const [name, text] of Object.entries(parseFixture(EVERY_LANGUAGE).files)) {
      assert.equal(editor.text(name), text.replace(/\bscale\b/g, "stretch").replace(/\bBoost\b/g, "Amplify"));
    }
    assert.deepEqual(await editor.problems(), []);
  });

  test("follows a TensorFlow op to the Python function that is generated for it", async () => {
    const calls = (op, wrapper) => `import tensorflow as tf
from lab import gen_lab_ops, gen_model
lib = tf.load_op_library(path)
lazy = LazyLibrary("ops/_lab.so")
lib.${wrapper}(x), lazy.ops.${wrapper}(x), gen_lab_ops.${wrapper}(x)
tf.no_gradient("${op}"), tf.RegisterGradient('${op}')(f), print("Lab>TopKV2")
other.lab_top_kv2(x), gen_model.lab_top_kv2(x), lib.lab_top_kv2_grad(x)
`;
    const editor = await openEditor({
      "ops.cc": 'REGISTER_OP("Lab>TopKV2");\n',
      "use.py": calls("Lab>TopKV2", "lab_top_kv2"),
    });
    assert.match(await editor.hover("use.py", "lazy.ops.lab|_"), /Lab>TopKV2/);
    await editor.apply(await rename(editor, "use.py", "lib.lab|_", "Lab>L2LossND"));
    assert.equal(editor.text("ops.cc"), 'REGISTER_OP("Lab>L2LossND");\n');
    assert.equal(editor.text("use.py"), calls("Lab>L2LossND", "lab_l2_loss_nd"));
  });

  test("takes a custom op whose methods register the rest", async () => {
    const source = `import torch
@torch.library.custom_op("demo::blur", mutates_args=())
def blur(x: torch.Tensor) -> torch.Tensor:
    return x.clone()
@blur.register_fake
def _(x):
    return x
@torch.library.register_kernel(torch.ops.demo.blur.default, "cuda")
def _(x):
    return x
`;
    const editor = await openEditor({ "ops.py": source });
    await editor.apply(await rename(editor, "ops.py", "demo::bl|ur", "soften"));
    assert.equal(editor.text("ops.py"), source.replace("::blur", "::soften").replace("demo.blur", "demo.soften"));
  });

  test("refuses, naming the place, where a macro or an expression builds the name", async () => {
    const builders = {
      "made.cpp": "#define NAME(a, b) #a #b\nTORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl(NAME(sc, ale), gpu); }\n",
      "made.py": 'import torch\ntorch.library.impl("demo::sc" + "ale", "CUDA", print)\n',
    };
    for (const [name, text] of Object.entries(builders)) {
      const editor = await openEditor({ "ops.cpp": DEFINITIONS + kernel("cpu"), [name]: text });
      await assert.rejects(prepare(editor, "ops.cpp", "scale"), {
        message: `Cannot rename demo::scale: a macro or an expression builds its name at ${name}:2.`,
      });
    }
  });

  test("refuses a text that also names another op or a function", async () => {
    const editor = await openEditor({
      "ops.cpp": `${DEFINITIONS}#define SHARED "scale"\nTORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl(SHARED, a); }\nTORCH_LIBRARY_IMPL(other, CPU, m) { m.impl(SHARED, b); }\n`,
      "blur.cpp":
        '#define BOTH(op) m.impl(#op, op)\nTORCH_LIBRARY(soft, m) { m.def("blur(Tensor x) -> Tensor"); BOTH(blur); }\n',
    });
    await assert.rejects(prepare(editor, "ops.cpp", "scale"), /the same text names other::scale at ops\.cpp:6/);
    await assert.rejects(prepare(editor, "blur.cpp", '"bl|ur('), /builds its name at blur\.cpp:2/);
  });

  test("refuses a built-in op, a name that is taken and one that the framework would not take", async () => {
    const editor = await openEditor(
      `${EVERY_LANGUAGE}\n  //- more.py\n  import torch\n  torch.library.define("demo::shift", "(Tensor x) -> Tensor")`,
    );
    await assert.rejects(prepare(editor, "model.py", "aten.a|dd"), /these files do not define it/);
    await assert.rejects(rename(editor, "ops.cpp", "scale", "shift"), /demo::shift already exists/);
    await assert.rejects(rename(editor, "boost.cc", "Boost", "MatMul"), /MatMul already exists/);
    await assert.rejects(rename(editor, "ops.cpp", "scale", "two words"), { code: -32803 });
    assert.equal(await prepare(editor, "ops.cpp", "scale_c|pu"), null);
  });

  test("a built-in op's name is taken even if the files have kernels for it", async () => {
    const editor = await openEditor({
      "ops.cc": 'REGISTER_OP("Blur"); REGISTER_KERNEL_BUILDER(Name("MatMul").Device("NPU"), MatMulOp);',
      "ops.cpp": `TORCH_LIBRARY_FRAGMENT(aten, m) { m.def("smear(Tensor x) -> Tensor"); }
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("add.Tensor", add); }`,
    });
    await assert.rejects(rename(editor, "ops.cc", "Blur", "MatMul"), /MatMul already exists/);
    await assert.rejects(rename(editor, "ops.cpp", "smear", "add"), /aten::add already exists/);
  });

  test("knows which names are taken when a TensorFlow op has or gets a package prefix", async () => {
    const editor = await openEditor({
      "ops.cc": `REGISTER_OP("Lab>Blur"); REGISTER_OP("Lab>Sharpen"); REGISTER_OP("Plain");
        REGISTER_KERNEL_BUILDER(Name("Lab>Orphan").Device(DEVICE_CPU), OrphanOp);`,
    });
    for (const name of ["MatMul", "Plain", "Lab>Sharpen"]) {
      await assert.rejects(rename(editor, "ops.cc", "Blur", name), {
        message: `Cannot rename Lab>Blur: ${name} already exists.`,
      });
    }
    await editor.apply(await rename(editor, "ops.cc", "Plain", "Lab>Orphan"));
    assert.match(editor.text("ops.cc"), /REGISTER_OP\("Lab>Orphan"\)/);
  });
});
