import assert from "node:assert/strict";
import { closeEditors, openEditor } from "../../support/editor";
import { CONFLICT, DEFINITIONS, EVERY_LANGUAGE, kernel } from "../samples";

async function run(editor, name, piece, title) {
  const actions = await editor.actions(name, piece);
  const action = actions.find((each) => title.test(each.title));
  assert.ok(action, `no ${title} among: ${actions.map((each) => each.title).join("; ")}`);
  if (action.edit) await editor.apply(action.edit);
  if (action.command) await editor.request("workspace/executeCommand", action.command);
}

const lastShown = (editor) => editor.sent("window/showDocument").at(-1);

suite("code actions", () => {
  teardown(closeEditors);

  test("a quick fix mends a conflict from either place", async () => {
    for (const name of ["a.cpp", "b.cpp"]) {
      const editor = await openEditor(CONFLICT);
      await run(editor, name, "scale", /^Remove.*slow/);
      assert.equal(editor.text("a.cpp"), "TORCH_LIBRARY_IMPL(demo, CPU, m) {\n}\n");
      assert.deepEqual(await editor.problems(), []);
    }
  });

  test("a go-to fix leads to the other place, from either", async () => {
    const editor = await openEditor(CONFLICT);
    for (const [from, to] of [
      ["a.cpp", "b.cpp"],
      ["b.cpp", "a.cpp"],
    ]) {
      await run(editor, from, "scale", /^Go to/);
      assert.deepEqual([lastShown(editor).uri, lastShown(editor).selection.start.line], [editor.uri(to), 1]);
    }
  });

  test("a fix can create a file", async () => {
    const text =
      'TORCH_LIBRARY(demo, m) {\n  m.def("a() -> ()", a);\n  m.def("b() -> ()", b);\n  m.def("c() -> ()", c);\n}\n';
    const editor = await openEditor({ "cpu/ops.cpp": text, "gpu/ops.cpp": text });
    const [name, [{ range }]] = Object.entries(editor.diagnostics())[0];
    await run(editor, name, editor.text(name).split("\n")[range.start.line].slice(range.start.character), /targets/);
    assert.ok(JSON.parse(editor.text("oplens.json")).targets);
  });

  test("the ignore comment follows the file's indentation and line endings", async () => {
    const editor = await openEditor({ ...CONFLICT, "b.cpp": kernel("fast").replaceAll("\n", "\r\n") });
    await run(editor, "b.cpp", "scale", /^Ignore/);
    assert.ok(editor.text("b.cpp").includes("{\r\n  // oplens-ignore torch/overridden-kernel\r\n  m.impl"));
    assert.deepEqual(await editor.problems(), []);
  });

  test("the ignore comment suits each language, and cuts no continued line short", async () => {
    const editor = await openEditor({
      "ops.cpp": `${DEFINITIONS}${kernel("cpu")}TORCH_LIBRARY_IMPL(demo, CUDA, m) { \\\n  m.impl("scael", gpu); }\n`,
      "fake.py": 'import torch\nfake = \\\n    torch.library.register_fake("demo::scal", print)\n',
      "model.pbtxt": 'node { name: "n" op: "Nonesuch" }\n',
    });
    for (const [name, piece] of [
      ["ops.cpp", "scael"],
      ["fake.py", "::s|cal"],
      ["model.pbtxt", "Nonesuch"],
    ])
      await run(editor, name, piece, /^Ignore/);
    assert.match(editor.text("ops.cpp"), /\\\n {2}\/\* oplens-ignore torch\/undefined-op \*\/ m\.impl/);
    assert.match(editor.text("fake.py"), /print\) {2}# oplens-ignore torch\/undefined-op\n/);
    assert.deepEqual(await editor.problems(), []);
  });

  test("no ignore comment is put into JSON or into a string", async () => {
    const editor = await openEditor({
      "a.ops_list": '[["Nonesuch", ""]]\n',
      "B_OPS_LIST.JSON": '[["Nonesuch", ""]]\n',
      "ops.py": 'import torch\ntorch.library.define("demo::f", """(Tensor x,\n  double y) -> Tensor""")\n',
    });
    assert.deepEqual(await editor.problems(), [
      "B_OPS_LIST.JSON:1 ops-list/unknown-op",
      "a.ops_list:1 ops-list/unknown-op",
      "ops.py:3 torch/invalid-schema",
    ]);
    for (const [name, piece] of [
      ["a.ops_list", "Nonesuch"],
      ["B_OPS_LIST.JSON", "Nonesuch"],
      ["ops.py", "double"],
    ]) {
      assert.deepEqual(
        (await editor.actions(name, piece)).filter(({ title }) => title.startsWith("Ignore")),
        [],
      );
    }
  });

  test("an ops list can be sorted", async () => {
    const editor = await openEditor({ "a.ops_list": '[["Relu", ""], ["Abs", ""], ["Relu", ""]]\n' });
    assert.deepEqual(await editor.actions("a.ops_list", "Abs", ["quickfix"]), []);
    await run(editor, "a.ops_list", "Abs", /^Sort/);
    assert.deepEqual(JSON.parse(editor.text("a.ops_list")), [
      ["Abs", ""],
      ["Relu", ""],
    ]);
  });

  test("any editor can add a kernel and a fake from a definition", async () => {
    const editor = await openEditor({ "ops.cpp": DEFINITIONS + kernel("cpu"), "fakes.py": "import torch\n" });
    editor.choose = (titles) => titles.find((title) => title === "CUDA") ?? titles[0];
    await run(editor, "ops.cpp", "scale", /^Add Kernel.*C\+\+/);
    assert.match(editor.text("ops.cpp"), /TORCH_LIBRARY_IMPL\(demo, CUDA, m\)/);
    assert.match(editor.text("ops.cpp").split("\n")[lastShown(editor).selection.start.line], /scale_cuda\(/);
    await run(editor, "ops.cpp", "scale(Tensor", /^Add Fake/);
    assert.deepEqual(await editor.problems(), []);
    assert.match(await editor.hover("ops.cpp", "scale(Tensor"), /\| Meta \| \[/);
  });

  test("the extension gets its own commands, which can ask more", async () => {
    const editor = await openEditor(EVERY_LANGUAGE, { init: { clientCommands: true } });
    const [{ command }, ...others] = await editor.actions("boost.cc", "Boost");
    assert.deepEqual(
      [command.command, command.arguments, others.map(({ title }) => title)],
      ["oplens.addKernel", [{ uri: editor.uri("boost.cc"), op: "Boost" }], ["Add Autograd for Boost…"]],
    );
  });
});
