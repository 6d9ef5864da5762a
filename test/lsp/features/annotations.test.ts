import assert from "node:assert/strict";
import { closeEditors, openEditor } from "../../support/editor";
import { DEFINITIONS, EVERY_LANGUAGE, kernel } from "../samples";

const WHOLE = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };
const lenses = (editor, name) => editor.request("textDocument/codeLens", { textDocument: { uri: editor.uri(name) } });
const hints = (editor, name, range = WHOLE) =>
  editor.request("textDocument/inlayHint", { textDocument: { uri: editor.uri(name) }, range });

const MACROS = `REGISTER_OP("Boost").Attr("T: numbertype").Input("x: T").Output("y: T").SetShapeFn(Same);
#define REGISTER(T) REGISTER_KERNEL_BUILDER(Name("Boost").Device(DEVICE_CPU).TypeConstraint<T>("T"), BoostOp<T>);
#define FLOATS REGISTER(Eigen::half) REGISTER(float) REGISTER(double) REGISTER(bfloat16)
FLOATS;
REGISTER(int32)
REGISTER_KERNEL_BUILDER(Name("Boost").Device(DEVICE_GPU), BoostGpuOp);
`;

suite("lenses and hints", () => {
  teardown(closeEditors);

  test("a lens sums a definition up, and opens its full table", async () => {
    const editor = await openEditor({ "ops.cpp": DEFINITIONS + kernel("on_cpu") + kernel("on_gpu", "CUDA") });
    const [lens, ...others] = await lenses(editor, "ops.cpp");
    assert.deepEqual([lens.range.start.line, lens.command.title, others], [1, "CPU · CUDA", []]);
    await editor.request("workspace/executeCommand", lens.command);
    assert.match(editor.text(editor.nameOf(editor.sent("window/showDocument")[0].uri)), /CUDA +on_gpu \(ops\.cpp:8\)/);
  });

  test("a file of many definitions has its lenses worked out one by one", async () => {
    const entries = Array.from(
      { length: 150 },
      (_, n) => `- func: op${n}(Tensor self) -> Tensor\n  dispatch:\n    CPU: op${n}\n  autogen: op${n}.out\n`,
    );
    const editor = await openEditor({ "native_functions.yaml": entries.join("") }, { init: { clientCommands: true } });
    const all = await lenses(editor, "native_functions.yaml");
    assert.deepEqual([all.length, all[14].command], [300, undefined]);
    assert.deepEqual(await hints(editor, "native_functions.yaml"), []);
    const { command } = await editor.request("codeLens/resolve", all[14]);
    assert.match(command.title, /^CPU/);
    assert.deepEqual(
      [command.command, command.arguments[0].op],
      ["oplens.showDispatchTable", `aten::op${Math.floor(all[14].range.start.line / 4)}`],
    );
  });

  test("a hint follows each macro use in view, and no plain registration", async () => {
    const editor = await openEditor({ "boost.cc": MACROS });
    assert.deepEqual(
      (await hints(editor, "boost.cc")).map(({ position, label }) => [position.line, position.character, label]),
      [
        [3, 7, "4 kernels: half, float, double, …"],
        [4, 15, "1 kernel: CPU int32"],
      ],
    );
    assert.equal((await hints(editor, "boost.cc", { ...WHOLE, start: { line: 4, character: 0 } })).length, 1);
  });

  test("both can be turned off, and the editor is told to ask again", async () => {
    const editor = await openEditor({ "boost.cc": MACROS });
    await editor.configure({ codeLens: false, inlayHints: false });
    assert.deepEqual([await lenses(editor, "boost.cc"), await hints(editor, "boost.cc")], [[], []]);
    while (editor.sent("workspace/codeLens/refresh").length === 0) await editor.idle();
    assert.notEqual(editor.sent("oplens/indexChanged").length, 0);
  });
});

suite("completion", () => {
  teardown(closeEditors);

  test("offers names where they belong, and nowhere else", async () => {
    const editor = await openEditor(EVERY_LANGUAGE);
    const offers = async (name, typed) => {
      await editor.type(name, typed.replace("|", ""));
      const items = await editor.request("textDocument/completion", editor.at(name, typed));
      return items?.map(
        ({ label, textEdit }) => `${editor.show({ uri: editor.uri(name), ...textEdit }).split(" ")[1]} > ${label}`,
      );
    };
    assert.ok((await offers("model.py", "import torch\ntorch.ops.demo.sc|")).includes("sc > scale"));
    assert.ok((await offers("mobile.ops_list", '[["Bo|')).includes("Bo > Boost"));
    assert.equal(await offers("model.py", "import os\nos.pa|"), undefined);
    await editor.write("more.cpp", "");
    assert.ok((await offers("more.cpp", "TORCH_LIBRARY_IMPL(demo, CU|")).includes("CU > CUDA"));
    assert.ok(
      (await offers("more.cpp", 'REGISTER_KERNEL_BUILDER(Name("Boost").Device(DEVICE_GPU).HostMemory("|')).includes(
        " > x",
      ),
    );
  });
});
