import assert from "node:assert/strict";
import path from "node:path";
import { CancellationTokenSource, ErrorCodes, LSPErrorCodes } from "vscode-languageserver/node";
import { fileOf, uriOf } from "../../server/src/lsp/uris";
import { closeEditors, openEditor, startEditor } from "../support/editor";
import { writeFiles } from "../support/fixture";
import { CONFLICT, CONFLICT_PLACES, DEFINITIONS, kernel } from "./samples";

const below = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const GUARDED = { ...CONFLICT, "b.cpp": `#ifdef FAST\n${kernel("fast")}#endif\n` };

suite("folders", () => {
  teardown(closeEditors);

  test("each has an index of its own, and they can be added and removed", async () => {
    const files = {
      ...below("one", CONFLICT),
      ...below("two", CONFLICT),
      ...below("three", { "ops.cpp": DEFINITIONS, "a.cpp": kernel("only") }),
    };
    const editor = await openEditor(files, { folders: ["one", "three"] });
    assert.deepEqual(
      await editor.problems(),
      CONFLICT_PLACES.map((place) => `one/${place}`),
    );
    const [added, removed] = ["two", "one"].map((name) => [{ name, uri: editor.uri(name) }]);
    await editor.notify("workspace/didChangeWorkspaceFolders", { event: { added, removed } });
    assert.deepEqual(
      await editor.problems(),
      CONFLICT_PLACES.map((place) => `two/${place}`),
    );
    const tops = await editor.request("oplens/outline", {});
    assert.deepEqual(
      tops.map(({ kind, label, warnings }) => [kind, label, warnings]),
      [
        ["folder", "three", 0],
        ["folder", "two", 1],
      ],
    );
  });

  test("a folder inside another does not double the diagnostics", async () => {
    const editor = await openEditor(below("inner", CONFLICT), { folders: ["", "inner"] });
    assert.deepEqual(
      await editor.problems(),
      CONFLICT_PLACES.map((place) => `inner/${place}`),
    );
  });

  test("a file outside every folder is checked alone while it is open", async () => {
    const editor = await openEditor({ "x.cpp": DEFINITIONS + kernel("a") + kernel("b"), ...CONFLICT }, { folders: [] });
    await editor.type("x.cpp");
    assert.deepEqual(await editor.problems(), ["x.cpp:5 torch/overridden-kernel", "x.cpp:8 torch/overridden-kernel"]);
    await editor.closeFile("x.cpp");
    assert.deepEqual(await editor.problems(), []);
  });

  test("an empty window still has the catalog", async () => {
    const editor = await openEditor({}, { folders: [] });
    assert.equal((await editor.request("oplens/table", { op: "aten::add.Tensor" })).title, "aten::add.Tensor");
  });

  test("with no registrations, nothing is shown", async () => {
    const editor = await openEditor({ "main.cpp": "int main() {}\n", "main.py": "print(1)\n" });
    await editor.type("main.cpp", "int main() { return 0; }\n");
    assert.equal(await editor.hover("main.cpp", "main"), undefined);
    assert.deepEqual(await editor.actions("main.cpp", "main"), []);
    assert.equal((await editor.request("oplens/status", {})).active, false);
    assert.deepEqual(
      editor.received.map(({ method }) => method),
      ["workspace/configuration", "client/registerCapability"],
    );
  });

  test("a Windows URI gives one path however it is spelled", () => {
    for (const uri of ["file:///C:/My%20Ops/%C3%A9.cpp", "file:///c%3A/My Ops/é.cpp"]) {
      assert.equal(fileOf(uri, path.win32), "c:/My Ops/é.cpp");
    }
    assert.equal(uriOf("c:/My Ops/é.cpp"), "file:///c%3A/My%20Ops/%C3%A9.cpp");
    assert.equal(fileOf("file://host/share/a.cpp", path.win32), "//host/share/a.cpp");
    assert.equal(uriOf("//host/share/a.cpp"), "file://host/share/a.cpp");
    assert.equal(fileOf("untitled:Untitled-1"), undefined);
  });
});

suite("settings", () => {
  teardown(closeEditors);

  test("the editor's are followed, whether it is asked for them or sends them", async () => {
    for (const options of [{}, { capabilities: {} }]) {
      const editor = await openEditor(GUARDED, options);
      assert.deepEqual(await editor.problems(), []);
      await editor.configure({ defines: ["FAST"], includePaths: 7 });
      assert.equal((await editor.problems()).length, 2);
    }
  });

  test("oplens.json is followed as it is created and deleted, and unsaved text survives that", async () => {
    const editor = await openEditor(GUARDED);
    await editor.type("a.cpp", `\n${kernel("slow")}`);
    await editor.write("oplens.json", '{"defines": {"FAST": 1}}');
    assert.deepEqual(await editor.problems(), ["a.cpp:3 torch/overridden-kernel", "b.cpp:3 torch/overridden-kernel"]);
    await editor.remove("oplens.json");
    assert.deepEqual(await editor.problems(), []);
  });

  test("a broken oplens.json is named once, and the files are still checked", async () => {
    const editor = await openEditor({ ...CONFLICT, "oplens.json": '{"exclud": ["b.cpp"]}' });
    await editor.type("a.cpp");
    assert.deepEqual(await editor.problems(), CONFLICT_PLACES);
    assert.equal(editor.sent("window/showMessage").length, 1);
    assert.match(editor.sent("window/showMessage")[0].message, /oplens\.json:1: unknown key "exclud"/);
    await editor.write("oplens.json", '{"exclude": ["b.cpp"]}');
    assert.deepEqual(await editor.problems(), []);
    assert.equal((await editor.request("oplens/status", {})).problem, undefined);
  });

  test("a wrong key leaves the other keys, and the catalog that the editor chose", async () => {
    const files = { ...GUARDED, "oplens.json": '{"exclud": [], "defines": {"FAST": 1}}' };
    const editor = await openEditor(files, { settings: { catalog: "none" } });
    assert.equal((await editor.problems()).length, 2);
    assert.equal((await editor.request("oplens/status", {})).catalog, "none");
  });

  test("a missing or damaged catalog, or an unknown configuration, is named and left aside", async () => {
    const damaged = JSON.stringify({ format: 1, sections: { torch: { version: "2.0" } } });
    const editor = await openEditor({ ...CONFLICT, "damaged.json": damaged });
    for (const [settings, cause] of [
      [{ catalog: "gone.json" }, /gone\.json/],
      [{ catalog: "damaged.json" }, /catalog/],
      [{ configuration: "tpu" }, /"tpu"/],
    ]) {
      await editor.configure(settings);
      assert.deepEqual(await editor.problems(), CONFLICT_PLACES);
      const status = await editor.request("oplens/status", {});
      assert.match(status.problem, cause);
      assert.deepEqual([status.catalog, status.configuration], ["bundled", undefined]);
    }
  });

  test("an editor that watches no files is followed when it opens or saves one", async () => {
    const editor = await openEditor({ "ops.cpp": DEFINITIONS, "a.cpp": kernel("slow") }, { capabilities: {} });
    writeFiles(editor.root, { "b.cpp": kernel("fast") });
    await editor.type("b.cpp");
    assert.deepEqual(await editor.problems(), CONFLICT_PLACES);
    writeFiles(editor.root, { "oplens.json": '{"exclude": ["b.cpp"]}' });
    await editor.type("oplens.json");
    await editor.notify("textDocument/didSave", { textDocument: { uri: editor.uri("oplens.json") } });
    assert.deepEqual(await editor.problems(), []);
  });
});

/** Files that are slow to read: each expands a macro that doubles so many times. */
function crowd(files: number, doublings: number) {
  const macros = Array.from({ length: doublings }, (_, at) => `#define X${at + 1} X${at} X${at}\n`).join("");
  const text = `#define X0\n${macros}X${doublings}\n${kernel("other")}`;
  return Object.fromEntries(Array.from({ length: files }, (_, at) => [`crowd/${at}.cpp`, text]));
}

async function checkHoverBeforeIndex(others, options = {}) {
  const editor = await startEditor({ ...others, "ops.cpp": DEFINITIONS + kernel("a") + kernel("b") }, options);
  await editor.type("ops.cpp");
  const hover = await editor.hover("ops.cpp", "scale");
  assert.equal(editor.sent("textDocument/publishDiagnostics").length, 0, "the diagnostics came first");
  assert.match(hover, /demo::scale.*still indexing/s);
  assert.equal((await editor.request("oplens/status", {})).indexing, true);
}

suite("requests", () => {
  teardown(closeEditors);

  test("the first index shows its progress", async () => {
    const editor = await openEditor(CONFLICT);
    const kinds = () => editor.sent("$/progress").map(({ value }) => value.kind);
    while (!kinds().includes("end")) await editor.idle();
    assert.deepEqual(
      [...new Set(kinds())].filter((kind) => kind !== "report"),
      ["begin", "end"],
    );
  });

  test("hover in an open file stops waiting for a slow first index", async () => {
    // Minutes of work, which the test does not wait for.
    await checkHoverBeforeIndex(crowd(1000, 19));
  });

  test("hover in an open file does not wait at all for a large first index", async () => {
    // The server's patience never runs out here, so a hover that waits comes after the diagnostics.
    const nodeArgs = ["--import", uriOf(path.join(__dirname, "../support/endless-waits.mjs"))];
    await checkHoverBeforeIndex(crowd(2000, 12), { nodeArgs });
  });

  test("one that waits for the index can be cancelled, and fails once its document has changed", async () => {
    const editor = await startEditor(CONFLICT);
    const source = new CancellationTokenSource();
    await editor.type("a.cpp");
    const cancelled = editor.request("textDocument/definition", editor.at("a.cpp", "scale"), source.token);
    const outdated = editor.request("textDocument/definition", editor.at("a.cpp", "scale"));
    source.cancel();
    await Promise.all([
      assert.rejects(cancelled, { code: LSPErrorCodes.RequestCancelled }),
      assert.rejects(outdated, { code: LSPErrorCodes.ContentModified }),
      editor.type("a.cpp", `\n${kernel("slow")}`),
    ]);
  });

  test("a fault in one is logged and costs only that one", async () => {
    const editor = await openEditor(CONFLICT);
    await assert.rejects(editor.request("oplens/outline", { parent: "{" }), { code: ErrorCodes.InternalError });
    assert.equal(await editor.request("textDocument/hover", { textDocument: { uri: editor.uri("a.cpp") } }), null);
    assert.equal(editor.faults().length, 2);
    editor.received.length = 0;
    assert.match(await editor.hover("a.cpp", "scale"), /demo::scale/);
  });
});
