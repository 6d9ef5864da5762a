import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { definitions } from "../../../server/src/frameworks/torch/model/facts";
import { canonicalPath } from "../../../server/src/workspace/files/paths";
import { applyFix, openFixture, openFolder, scratchFolder, writeFiles } from "../../support/fixture";

const defining = (name) => `TORCH_LIBRARY_FRAGMENT(demo, m) { m.def("${name}(Tensor x) -> Tensor", f); }\n`;
const macroFor = (name) => `#define OPS ${defining(name)}`;
const namesIn = ({ registry }) => registry.keys(definitions).map((op) => op.replace("demo::", ""));
const opsOf = async (files, options?) => namesIn(await openFixture(files, options));

suite("finding files", () => {
  test("vendored, ignored and excluded files are left out", async () => {
    const files = {
      ".gitignore": "/build\r\n*.hip\r\n",
      "oplens.json": '{ "exclude": ["old/"] }',
      "src/.gitignore": "!kept.hip\n",
      "src/A.CU": defining("source"),
      "src/kept.hip": defining("kept"),
      "src/made.hip": defining("made"),
      "build/a.cpp": defining("built"),
      "old/a.cpp": defining("old"),
      "third_party/a.cpp": defining("vendored"),
      "env/pyvenv.cfg": "",
      "env/a.cpp": defining("installed"),
    };
    assert.deepEqual(await opsOf(files), ["kept", "source"]);
    assert.deepEqual(await opsOf({ ...files, ".git/HEAD": "" }, { paths: ["build", "third_party"] }), [
      "built",
      "vendored",
    ]);
  });

  test("links neither loop nor bring a file twice", async () => {
    const [root, outside] = [scratchFolder(), scratchFolder()];
    writeFiles(root, { "src/a.cpp": defining("inside") });
    writeFiles(outside, { "b.cpp": defining("outside") });
    for (const [target, link] of [
      [root, "src/up"],
      ["src", "again"],
      ["self.cpp", "self.cpp"],
      [outside, "one"],
      [outside, "two"],
    ]) {
      symlinkSync(target, path.join(root, link));
    }
    const workspace = await openFolder(root);
    assert.deepEqual(namesIn(workspace), ["inside", "outside"]);
    assert.deepEqual(workspace.findings(), []);
  });

  test("an include is found beside its includer, then by -I, then by the nearest suffix", async () => {
    const files = {
      "p/src/a.cpp": '#include "x/m.h"\nOPS',
      "p/include/x/m.h": macroFor("near"),
      "q/x/m.h": macroFor("far"),
    };
    assert.deepEqual(await opsOf(files), ["near"]);
    assert.deepEqual(await opsOf(files, { includePaths: ["q"] }), ["far"]);
    assert.deepEqual(await opsOf({ ...files, "p/src/x/m.h": macroFor("beside") }, { includePaths: ["q"] }), ["beside"]);
  });

  test("a file is read for a macro that leads to a registration through other headers", async () => {
    const files = {
      "inner.h": macroFor("deep"),
      "outer.h": '#include "inner.h"\n#define ALL OPS',
      "src/a.cpp": '#include "outer.h"\nALL',
    };
    assert.deepEqual(await opsOf(files), ["deep"]);
    assert.deepEqual(await opsOf(files, { paths: ["src/a.cpp"] }), ["deep"]);
    assert.deepEqual(await opsOf(files, { paths: ["src"] }), ["deep"]);
  });

  test("a list included for the file's own macro is read", async () => {
    const files = {
      "ops.def": "OP(a)\nOP(b)\n",
      "a.cpp": '#define OP(n) TORCH_LIBRARY_FRAGMENT(demo, m) { m.def(#n "() -> ()", n); }\n#include "ops.def"',
    };
    assert.deepEqual(await opsOf(files), ["a", "b"]);
  });

  test("a guarded header that is included inside a block is part of it", async () => {
    const files = {
      "defs.h": '#pragma once\nm.def("a() -> ()", a);',
      "a.cpp": 'TORCH_LIBRARY(demo, m) {\n#include "defs.h"\n}',
    };
    assert.deepEqual(await opsOf(files), ["a"]);
  });

  test("a header's constant has its own value in each configuration", async () => {
    const files = {
      "k.h":
        '#pragma once\n#if USE_CUDA\nconst char kOp[] = "gpu() -> ()";\n#else\nconst char kOp[] = "cpu() -> ()";\n#endif',
      "a.cpp": '#include "k.h"\nTORCH_LIBRARY(demo, m) { m.def(kOp, f); }',
    };
    const { registry } = await openFixture(files);
    const only = (op) => registry.get(definitions, op).map(({ scope }) => scope.only);
    assert.deepEqual([only("demo::gpu"), only("demo::cpu")], [[["cuda"]], [["default", "rocm"]]]);
  });

  test("a file as people save it gives the clean file's finding", async () => {
    const clean = `// note\n#define TWICE \\\n  ${defining("f")}TWICE\nTWICE\n`;
    const variants = {
      clean,
      windows: `\ufeff${clean.replaceAll("\n", "\r\n")}`,
      classicMac: clean.replaceAll("\n", "\r"),
      tabs: clean.replaceAll(" ", "\t"),
      latin1: Buffer.from(clean.replace("note", "café"), "latin1"),
      utf16: Buffer.from(`\ufeff${clean}`, "utf16le"),
      astral: clean.replace("note", "größer 😀"),
    };
    for (const [name, content] of Object.entries(variants)) {
      const { workspace, textAt } = await openFixture({ "my opś/a b.cpp": content });
      const found = workspace.findings().filter(({ severity }) => severity === "error");
      assert.deepEqual(
        found.map(({ code, span }) => [code, textAt(span)]),
        [["torch/duplicate-definition", "TWICE"]],
        name,
      );
    }
  });

  test("so do Python with lone carriage returns, and YAML with no-break spaces", async () => {
    const { workspace } = await openFixture({
      "wrapper.py": 'import torch\rdef op(name):\r  torch.library.define(f"demo::{name}", "() -> ()")\r',
      "user.py": 'import os\rfrom wrapper import op\r# note\rop("wrapped")\r',
      "native_functions.yaml": "-\u00a0func:\u00a0pasted(Tensor x) -> Tensor\n",
    });
    assert.deepEqual(workspace.registry.keys(definitions), ["aten::pasted", "demo::wrapped"]);
  });

  test("a file past a limit is named, and the others are still read", async () => {
    const files = { "deep.cpp": defining("lost") + "(".repeat(5000), "fine.cpp": defining("fine") };
    const { workspace } = await openFixture(files);
    assert.deepEqual(namesIn(workspace), ["fine"]);
    assert.match(workspace.findings()[0].message, /256 levels of nesting/);
    const changed = await applyFix(files, "workspace/limit");
    assert.deepEqual(JSON.parse(changed["oplens.json"]), { exclude: ["/deep.cpp"] });
  });

  test("Windows paths have one spelling", () => {
    assert.equal(canonicalPath("..\\csrc\\ops.cpp", "C:\\work\\py", path.win32), "c:/work/csrc/ops.cpp");
  });
});
