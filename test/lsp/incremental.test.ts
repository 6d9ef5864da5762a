import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fc from "fast-check";
import { closeEditors, openEditor } from "../support/editor";
import { openFolder, writeFixture } from "../support/fixture";
import { DEFINITIONS, kernel } from "./samples";
import { fuzzRuns } from "../support/fuzz";

const tfKernel = (type: string) =>
  `REGISTER_KERNEL_BUILDER(Name("Boost").Device(DEVICE_CPU).TypeConstraint<${type}>("T"), BoostOp<${type}>);\n`;

/** Pieces that depend on each other through includes, imports, definitions and pairing by name. */
const PIECES = {
  cpp: [
    DEFINITIONS,
    kernel("first"),
    kernel("second", "Meta"),
    kernel("typo", "CPU", "scael"),
    '#include "a.h"\nTORCH_LIBRARY_IMPL(demo, KEY, m) { m.impl("scale", keyed); }\n',
    '#include "b.h"\nREGISTER_SCALE(wrapped)\n',
    `#if FAST\n${kernel("guarded")}#endif\n`,
    "// oplens-ignore torch/no-kernel\n",
    'REGISTER_OP("Boost").Attr("T: {float, double}").Input("x: T").Output("y: T").SetShapeFn(Same);\n',
    tfKernel("float"),
    tfKernel("int32"),
    'REGISTER_XLA_OP(Name("Boost"), BoostXlaOp);\n',
    'TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("sca',
  ],
  h: [
    "#define KEY CPU\n",
    "#define KEY CUDA\n",
    "#define FAST 1\n",
    '#pragma once\n#include "a.h"\n',
    '#define REGISTER_SCALE(f) TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("scale", f); }\n',
    kernel("in_header"),
  ],
  py: [
    'import torch\nLIB = torch.library.Library("demo", "DEF")\n',
    'NAME = "demo::scale"\n',
    'NAME = "demo::other"\n',
    'from a import LIB\nLIB.impl("scale", print, "CPU")\n',
    "import torch\nfrom b import NAME\n@torch.library.register_fake(NAME)\ndef fake(x):\n    return x\n",
    'import torch\ntorch.library.define("demo::other", "(Tensor x) -> Tensor")\n',
  ],
  pbtxt: [
    'node { name: "n" op: "Boost" attr { key: "T" value { type: DT_FLOAT } } }\n',
    'node { name: "m" op: "Bost" }\n',
  ],
  ops_list: ['[["Boost", "BoostOp<float>"]]\n', "[]\n"],
};
/** Loading the catalogs for each cold check would take most of the time. */
const SETTINGS = { catalog: "none" };
const STEMS = ["a", "b", "sub/a", "sub/b", "tests/a"];

const step = fc.constantFrom("cpp", "cpp", "cpp", "h", "h", "py", "py", "pbtxt", "ops_list").chain((ending) =>
  fc.record({
    action: fc.constantFrom(
      "write",
      "write",
      "write",
      "type",
      "type",
      "close",
      "remove",
      "rename",
      "removeFolder",
      "ignore",
    ),
    name: fc.constantFrom(...STEMS).map((stem) => `${stem}.${ending}`),
    other: fc.constantFrom("a", "b").map((stem) => `${stem}.${ending}`),
    text: fc.array(fc.constantFrom(...PIECES[ending]), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join("")),
    settles: fc.boolean(),
  }),
);
const NAMES = [".gitignore", ...Object.keys(PIECES).flatMap((ending) => STEMS.map((stem) => `${stem}.${ending}`))];

async function perform(editor, { action, name, other, text }) {
  const exists = (path: string) => existsSync(editor.file(path));
  // As in an editor whose user closes the tabs of deleted files: a cold check could not see their text.
  const closeBelow = async (path: string) => {
    for (const each of NAMES) if (each.startsWith(path) && editor.isOpen(each)) await editor.closeFile(each);
  };
  const gone = { remove: name, rename: name, removeFolder: "sub" }[action];
  if (gone) await closeBelow(gone);
  if (action === "write") await editor.write(name, text);
  else if (action === "ignore") await editor.write(".gitignore", `/${name}\n`);
  else if (action === "type" && exists(name)) await editor.type(name, text);
  else if (action === "close") await closeBelow(name);
  else if (action === "rename" && exists(name) && name !== other) await editor.rename(name, other);
  else if (action !== "rename" && gone && exists(gone)) await editor.remove(gone);
}

/** Compares with a cold check of the same texts, and gives how many findings that had. */
async function assertLikeCold(editor) {
  const files = Object.fromEntries(
    NAMES.filter((name) => existsSync(editor.file(name))).map((name) => [name, editor.text(name)]),
  );
  const root = writeFixture(files);
  const describe = (name, line, code, message) => `${name}:${line} ${code} ${message.replaceAll("\n", " ")}`;
  const cold = (await openFolder(root, SETTINGS)).findings().flatMap(({ span, twin, code, message }) =>
    [span, twin ?? []].flat().map(({ file, start }) => {
      const name = file.slice(root.length + 1);
      return describe(name, files[name].slice(0, start).split("\n").length, code, message);
    }),
  );
  await editor.idle();
  const shown = Object.entries(editor.diagnostics()).flatMap(([name, all]) =>
    all.map(({ range, code, message }) => describe(name, range.start.line + 1, code, message)),
  );
  assert.deepEqual([...new Set(shown)].sort(), [...new Set(cold)].sort());
  return cold.length;
}

suite("the incremental index", () => {
  teardown(closeEditors);

  test("after any edits, creations, renames and deletions, the diagnostics are those of a cold check", async () => {
    const editor = await openEditor({}, { folders: [], settings: SETTINGS });
    let compared = 0;
    const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
      const folder = [{ name: "", uri: editor.uri("") }];
      await editor.notify("workspace/didChangeWorkspaceFolders", { event: { added: folder, removed: [] } });
      try {
        for (const each of steps) {
          await perform(editor, each);
          if (each.settles) compared += await assertLikeCold(editor);
        }
        await assertLikeCold(editor);
      } finally {
        for (const name of NAMES) await perform(editor, { action: "remove", name });
        await editor.notify("workspace/didChangeWorkspaceFolders", { event: { added: [], removed: folder } });
      }
    });
    await fc.assert(property, { seed: 7, numRuns: fuzzRuns(15) });
    assert.ok(compared > 100, `only ${compared} findings were compared`);
  }).timeout(0);
});
