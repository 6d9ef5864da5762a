import assert from "node:assert/strict";
import { closeEditors, openEditor } from "../support/editor";
import { CONFLICT, CONFLICT_PLACES, DEFINITIONS, kernel } from "./samples";

suite("diagnostics", () => {
  teardown(closeEditors);

  test("a conflict in closed files is underlined at both places, each leading to the other", async () => {
    const editor = await openEditor(CONFLICT);
    assert.deepEqual(await editor.problems(), CONFLICT_PLACES);
    const {
      "a.cpp": [a],
      "b.cpp": [b],
    } = editor.diagnostics();
    assert.equal(editor.show(a.relatedInformation[0].location), 'b.cpp:2 m.impl("scale", fast)');
    assert.equal(editor.show(b.relatedInformation[0].location), 'a.cpp:2 m.impl("scale", slow)');
    assert.equal(b.severity, 2);
    assert.match(b.codeDescription.href, /^file:.*\/docs\/findings\.md#torchoverridden-kernel$/);
  });

  test("they follow unsaved edits, and go back to the disk's text on closing", async () => {
    const editor = await openEditor(CONFLICT);
    await editor.type("b.cpp", kernel("fast", "CUDA"));
    assert.deepEqual(await editor.problems(), []);
    await editor.closeFile("b.cpp");
    assert.deepEqual(await editor.problems(), CONFLICT_PLACES);
  });

  test("only the files that changed are published", async () => {
    const editor = await openEditor({ ...CONFLICT, "c.cpp": kernel("gpu", "CUDA") });
    editor.received.length = 0;
    await editor.type("a.cpp", `${kernel("slow")}// a comment\n`);
    await editor.type("c.cpp", kernel("gpu", "CUDA", "scael"));
    await editor.idle();
    assert.deepEqual(
      editor.sent("textDocument/publishDiagnostics").map(({ uri }) => editor.nameOf(uri)),
      ["c.cpp"],
    );
  });

  test("an edit that moves lines but no offset moves the underline", async () => {
    const editor = await openEditor(CONFLICT);
    await editor.type("b.cpp", kernel("fast").replace(", CPU", ",\nCPU"));
    assert.deepEqual(await editor.problems(), [CONFLICT_PLACES[0], "b.cpp:3 torch/overridden-kernel"]);
  });

  test("they follow files and folders that come, move and go", async () => {
    const editor = await openEditor({ "ops.cpp": DEFINITIONS, "a.cpp": kernel("slow") });
    await editor.write("new/b.cpp", kernel("fast"));
    assert.deepEqual(await editor.problems(), [CONFLICT_PLACES[0], "new/b.cpp:2 torch/overridden-kernel"]);
    await editor.rename("new", "old");
    assert.deepEqual(await editor.problems(), [CONFLICT_PLACES[0], "old/b.cpp:2 torch/overridden-kernel"]);
    await editor.remove("old");
    assert.deepEqual(await editor.problems(), []);
  });

  test("spaces and accents in paths, CRLF, a byte order mark and wide characters leave the range right", async () => {
    const name = "données (v2)/b #1.cpp";
    const text = `\uFEFF${kernel("fast").replace("  m.impl", "\t/* é😀 */ m.impl").replaceAll("\n", "\r\n")}`;
    const editor = await openEditor({ "ops.cpp": DEFINITIONS, "a.cpp": kernel("slow"), [name]: text });
    const [{ range }] = editor.diagnostics()[name];
    assert.equal(editor.show({ uri: editor.uri(name), range }), `${name}:2 m.impl("scale", fast)`);
  });
});
