import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { renameSync, rmSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { kernels } from "../../../../server/src/frameworks/tensorflow/model/facts";
import { definitions } from "../../../../server/src/frameworks/torch/model/facts";
import { commandIn } from "../../../support/command";
import { openFixture, openFixtureOnDisk, openFolder } from "../../../support/fixture";
import { fuzzRuns } from "../../../support/fuzz";

const kernel = (name, type = "float") =>
  `REGISTER_KERNEL_BUILDER(Name(${name}).Device(DEVICE_CPU).TypeConstraint<${type}>("T"), K);`;

async function opsOf(text) {
  const { registry } = await openFixture({ "a.cc": text });
  return registry.keys(kernels).join(" ");
}

suite("a macro from a header that is not read by itself", () => {
  const MACRO = `#define ADD(name) ${kernel("name")}`;
  const using = (header) => `#include "${header}"\nADD("Found")`;
  const database = JSON.stringify([{ directory: ".", file: "a.cc", command: "c++ -Ithird_party/kit -c a.cc" }]);
  const cases = {
    "that git ignores": [{ ".gitignore": "gen", "gen/add.h": MACRO, "src/a.cc": using("../gen/add.h") }],
    "that is vendored": [{ "third_party/add.h": MACRO, "a.cc": using("third_party/add.h") }],
    "that -I finds": [
      { "third_party/kit/add.h": MACRO, "a.cc": using("add.h") },
      { includePaths: ["third_party/kit"] },
    ],
    "behind others": [
      {
        "third_party/inner": MACRO,
        "third_party/outer.h": '#include "inner"',
        "own.h": '#include "third_party/outer.h"',
        "a.cc": using("own.h"),
      },
    ],
    "that a header finds by its includer's flags": [
      {
        "compile_commands.json": database,
        "third_party/kit/add.h": MACRO,
        "own.h": '#include "add.h"',
        "a.cc": using("own.h"),
      },
    ],
    "that a macro names, whatever its ending": [
      { "add.tbl": MACRO, "a.cc": '#define TABLE "add.tbl"\n#include TABLE\nADD("Found")' },
    ],
    "that a header's macro leads to": [
      {
        "third_party/add.h": MACRO,
        "own.h": "#define OWN(name) ADD(name)",
        "a.cc": '#include "third_party/add.h"\n#include "own.h"\nOWN("Found")',
      },
    ],
  };
  for (const [title, [files, options]] of Object.entries(cases)) {
    test(`registers: one ${title}`, async () => {
      assert.deepEqual((await openFixture(files, options)).registry.keys(kernels), ["Found"]);
    });
  }

  test("goes and comes with its folder, of which alone the watcher tells", async () => {
    const files = { ".gitignore": "gen", "gen/deep/add.h": MACRO, "a.cc": using("gen/deep/add.h") };
    const { workspace, root } = await openFixtureOnDisk(files);
    const opsAfterMoving = async (from, to) => {
      renameSync(`${root}/${from}`, `${root}/${to}`);
      workspace.changedOnDisk(`${root}/gen`);
      await workspace.refresh();
      return workspace.registry.keys(kernels);
    };
    assert.deepEqual(await opsAfterMoving("gen", "node_modules"), []);
    assert.deepEqual(await opsAfterMoving("node_modules", "gen"), ["Found"]);
  });

  test("reading ends where the name is a folder's, or stands in a comment", async () => {
    const text = `#include <vector>\n// #include "notes.txt"\n${kernel('"Found"')}`;
    const { registry } = await openFixture({ "vector/a.txt": "", "notes.txt": "", "a.cc": text });
    assert.deepEqual(registry.keys(kernels), ["Found"]);
  });
});

suite("what an include leads to", () => {
  const finishes = (oplens) => assert.match(oplens("table", "Found").stdout, /CPU/);

  test("is not opened where it is a pipe", () => {
    const oplens = commandIn({ "a.cc": `#define PIPE "pipe.h"\n#include "pipe.h"\n${kernel('"Found"')}` });
    execFileSync("mkfifo", [`${oplens.root}/pipe.h`]);
    finishes(oplens);
  });

  test("is followed once, though links give it ever more paths", () => {
    const guarded = (name, body) => `#ifndef ${name}\n#define ${name}\n${body}\n#endif`;
    const oplens = commandIn({
      "a.cc": `#include "a.h"\n${kernel('"Found"')}`,
      "a.h": guarded("A", '#include "one/b.h"\n#include "two/b.h"'),
      "b.h": guarded("B", '#include "one/a.h"'),
    });
    for (const name of ["one", "two"]) symlinkSync(".", `${oplens.root}/${name}`);
    finishes(oplens);
  });
});

suite("a header that registers", () => {
  const files = {
    "ops/ops.h": 'TORCH_LIBRARY_FRAGMENT(my, m) { m.def("f() -> ()"); }',
    "all.h": '#include "ops/ops.h"',
  };

  test("runs in each file that includes it through another header", async () => {
    const { workspace } = await openFixture({ ...files, "a.cpp": '#include "all.h"', "b.cpp": '#include "all.h"' });
    assert.match(workspace.findings()[0].message, /Both a.cpp and b.cpp include this file/);
  });

  test("is not what a bare name in angle brackets means, unless -I says so", async () => {
    const includer = (name) => `#include <ops.h>\nTORCH_LIBRARY_FRAGMENT(${name}, m) {}`;
    const all = { ...files, "a.cpp": includer("a"), "b.cpp": includer("b") };
    const { registry } = await openFixture(all);
    assert.equal(registry.get(definitions, "my::f").length, 1);
    const searched = await openFixture(all, { includePaths: ["ops"] });
    assert.equal(searched.registry.get(definitions, "my::f").length, 2);
  });

  test("nor in another project's include folder, though in the includer's own", async () => {
    const includer = (name) => `#include <ops.h>\nTORCH_LIBRARY_FRAGMENT(${name}, m) {}`;
    const includers = { "app/src/a.cpp": includer("a"), "app/src/b.cpp": includer("b") };
    for (const [folder, runs] of Object.entries({ "other/include": 1, "app/include": 2, include: 2 })) {
      const { registry } = await openFixture({ ...includers, [`${folder}/ops.h`]: files["ops/ops.h"] });
      assert.equal(registry.get(definitions, "my::f").length, runs, folder);
    }
  });

  test("nor where a macro gives that name", async () => {
    const includer = (name) => `#define OPS <ops.h>\n#include OPS\nTORCH_LIBRARY_FRAGMENT(${name}, m) {}`;
    const { registry } = await openFixture({ ...files, "a.cpp": includer("a"), "b.cpp": includer("b") });
    assert.equal(registry.get(definitions, "my::f").length, 1);
  });

  test("is not reached for sure through a header that is only guessed at", async () => {
    const includer = (name) => `#include <all.h>\nTORCH_LIBRARY_FRAGMENT(${name}, m) {}`;
    const includers = { "src/a.cpp": includer("a"), "src/b.cpp": includer("b"), "src/c.cpp": includer("c") };
    const { registry } = await openFixture({ ...files, ...includers, "all.h": `#pragma once\n${files["all.h"]}` });
    assert.equal(registry.get(definitions, "my::f").length, 1);
  });

  const ops = 'TORCH_LIBRARY_FRAGMENT(NS, m) { m.def("f() -> ()"); }';
  const own = "#define NS my\nTORCH_LIBRARY_FRAGMENT(other, m) {}\n";
  const build = (file, folder) => ({ directory: ".", file, command: `c++ -I${folder} -c ${file}` });
  const ways = {
    "a unity build": { "ops.h": ops, "b.cpp": '#include "ops.h"', "a.cpp": `${own}#include "b.cpp"` },
    "a unity build of a guarded file": {
      "ops.h": ops,
      "b.cpp": '#pragma once\n#include "ops.h"',
      "a.cpp": `${own}#include "b.cpp"`,
    },
    "a computed include": { "ops.h": ops, "a.cpp": `${own}#define STR(x) #x\n#include STR(ops.h)` },
    "angle brackets and an include folder": { "include/ops.h": ops, "src/a.cpp": `${own}#include <ops.h>` },
    "a guess at angle brackets": { "inc/ops.h": ops, "src/a.cpp": `${own}#include <ops.h>` },
    "a guess, and then a sure include": {
      "inc/ops.h": `#pragma once\n${ops}`,
      "inc/all.h": '#pragma once\n#include "ops.h"',
      "src/a.cpp": `${own}#include <all.h>\n#include "../inc/ops.h"`,
    },
    "a guess at a source file": {
      "far/ops.h": ops,
      "far/b.cpp": '#include "ops.h"',
      "src/a.cpp": `${own}#include <b.cpp>`,
    },
    "its includer's own -I": {
      "compile_commands.json": JSON.stringify([build("a.cpp", "cpu"), build("b.cpp", "gpu")]),
      "all.h": '#include "ops.h"',
      "cpu/ops.h": "",
      "gpu/ops.h": ops,
      "a.cpp": '#include "all.h"',
      "b.cpp": `${own}#include "all.h"`,
    },
  };
  for (const [way, fixture] of Object.entries(ways)) {
    test(`is read with its includer's macros, through ${way}`, async () => {
      assert.deepEqual((await openFixture(fixture)).registry.keys(definitions), ["my::f"]);
    });
  }

  test("comes to run there when a nearer header of its name is deleted", async () => {
    const includers = { "src/a.cpp": '#include "ops.h"', "src/b.cpp": '#include "ops.h"' };
    const { workspace, root } = await openFixtureOnDisk({ ...files, ...includers, "src/ops.h": "" });
    const errors = () => workspace.findings().filter(({ severity }) => severity === "error");
    assert.deepEqual(errors(), []);
    rmSync(`${root}/src/ops.h`);
    workspace.changedOnDisk(`${root}/src/ops.h`);
    await workspace.refresh();
    assert.equal(errors()[0].code, "torch/duplicate-definition");
  });
});

suite("a source file that another includes", () => {
  const macro = '#define DEF(n) TORCH_LIBRARY_FRAGMENT(my, m) { m.def(#n "() -> ()"); }\n';
  const includer = '#include "b.cpp"\nTORCH_LIBRARY_FRAGMENT(other, m) {}';

  test("registers once through a macro of its own, also in a list", async () => {
    for (const text of [`${macro}DEF(f)`, `#pragma once\n${macro}DEF(f)`, `${macro}#include "ops.inc"`]) {
      const files = { "a.cpp": includer, "b.cpp": text, "ops.inc": "DEF(f)" };
      assert.equal((await openFixture(files)).registry.get(definitions, "my::f").length, 1, text);
    }
  });

  test("registers once where it is vendored, or where a header includes it", async () => {
    const ops = 'TORCH_LIBRARY_FRAGMENT(my, m) { m.def("f() -> ()"); }';
    for (const files of [
      { "a.cpp": '#include "third_party/b.cpp"', "third_party/b.cpp": ops },
      { "a.h": includer, "b.cpp": ops },
    ])
      assert.equal((await openFixture(files)).registry.get(definitions, "my::f").length, 1);
  });

  test("no longer runs in a file whose header has stopped registering", async () => {
    const { workspace, file } = await openFixture({
      "a.cpp": includer,
      "b.cpp": `${macro}DEF(f)`,
      "c.cpp": '#include "c.h"\n#include "b.cpp"',
      "c.h": "TORCH_LIBRARY_FRAGMENT(other, m) {}",
    });
    assert.equal(workspace.registry.get(definitions, "my::f").length, 2);
    workspace.setText(file("c.h"), "");
    await workspace.refresh();
    assert.equal(workspace.registry.get(definitions, "my::f").length, 1);
  });
});

suite("a header that links give several paths", () => {
  const ops = '#pragma once\nTORCH_LIBRARY_FRAGMENT(my, m) { m.def("f() -> ()"); }';
  const headersIn = (folder) => ({ [`${folder}/all.h`]: '#pragma once\n#include "ops.h"', [`${folder}/ops.h`]: ops });
  const placesOf = ({ registry }, root) =>
    registry.get(definitions, "my::f").map(({ span }) => span.file.slice(root.length + 1));

  test("registers once, through a linked folder or a linked file", async () => {
    const files = { ...headersIn("src"), "a.cpp": '#include "inc/all.h"\n#include "same.h"' };
    const { root } = await openFixtureOnDisk(files);
    symlinkSync("src", `${root}/inc`);
    symlinkSync("src/ops.h", `${root}/same.h`);
    assert.deepEqual(placesOf(await openFolder(root), root), ["src/ops.h"]);
  });

  test("is still followed when the include moves to its other path", async () => {
    const files = { ...headersIn("third_party/one"), "a.cpp": '#include "third_party/one/all.h"' };
    const { workspace, root, file } = await openFixtureOnDisk(files);
    symlinkSync("one", `${root}/third_party/two`);
    workspace.changedOnDisk(`${root}/third_party/two`);
    workspace.setText(file("a.cpp"), '#include "third_party/two/all.h"');
    await workspace.refresh();
    assert.deepEqual(placesOf(workspace, root), ["third_party/one/ops.h"]);
  });

  test("keeps the path of a link that leads out of the workspace", async () => {
    const { root } = await openFixtureOnDisk({
      ...headersIn("elsewhere"),
      "project/.gitignore": "all.h",
      "project/a.cpp": '#include "kit/all.h"',
    });
    symlinkSync("../elsewhere", `${root}/project/kit`);
    assert.deepEqual(placesOf(await openFolder(`${root}/project`), root), ["project/kit/ops.h"]);
  });
});

suite("what is left out of a C++ file", () => {
  test("a constant is found in a class, and in what a macro declares", async () => {
    assert.equal(await opsOf(`struct A { static constexpr char k[] = "InClass"; };\n${kernel("A::k")}`), "InClass");
    assert.equal(await opsOf(`#define NAME(n) const char n[] = "Given"\nNAME(k);\n${kernel("k")}`), "Given");
    assert.equal(
      await opsOf(`#define NAME(n) const char kOp##n[] = #n\nNAME(Pasted);\n${kernel("kOpPasted")}`),
      "Pasted",
    );
  });

  test("a macro that pastes its way to a registration is expanded", async () => {
    const macros = `#define ADD_ONE ${kernel('"One"')}\n#define JOIN(a, b) a##b\n#define ONE(a) a##_ONE\n`;
    for (const use of ["JOIN(ADD, _ONE);", "ONE(ADD);"])
      assert.equal(await opsOf(`${macros}${use}\n${kernel('"Two"')}`), "One Two");
  });

  test("so is one that pastes the name of another such macro", async () => {
    const macros = `#define NAME_OF(n) const char n[] = "Far"\n#define VIA(kind, n) NAME_##kind(n)\n`;
    assert.equal(await opsOf(`${macros}VIA(OF, k);\n${kernel("k")}`), "Far");
  });

  test("a block of the project's own, put together with c10's macros, is listed call by call", async () => {
    const { workspace } = await openFixture({
      "a.cpp": `#define MY_TORCH_LIBRARY_IMPL(m) void C10_CONCATENATE(MY_TORCH_LIBRARY_init_, C10_UID)(torch::Library& (m))
        MY_TORCH_LIBRARY_IMPL(m) { m.impl("a", a); m.impl("b", b); }`,
    });
    const reason = "its library is passed in from elsewhere";
    assert.deepEqual(
      workspace.unread().map((each) => each.reason),
      [reason, reason],
    );
  });

  test("a class is read for a library in it, and for a vendored macro", async () => {
    const { registry, workspace } = await openFixture({
      "ops.h": `#pragma once\nTORCH_LIBRARY_FRAGMENT(my, m) {}\nstruct S { static void f(torch::Library& m) { m.def("my::f() -> ()"); } };`,
      "a.cpp": '#include "ops.h"',
      "third_party/add.h": "#define ADD(schema) static inline auto added = torch::RegisterOperators().op(schema)",
      "b.cpp": `#include "third_party/add.h"\nTORCH_LIBRARY_FRAGMENT(my, m) {}\nstruct T { ADD("my::g() -> ()"); };`,
    });
    assert.deepEqual(registry.keys(definitions), ["my::g"]);
    assert.match(workspace.unread()[0].reason, /passed in from elsewhere/);
  });

  test("a missing macro is listed, also behind another or in small letters", async () => {
    const block = (head) => `${head}(my, m) { m.def("f() -> ()"); }`;
    for (const text of [
      `#define ALL ${block("MY_TORCH_LIBRARY")}\nALL;`,
      block("my_TORCH_LIBRARY"),
      'MY_TORCH_LIBRARY(my, myLibrary) { myLibrary.def("f() -> ()"); }',
      "#define ALL() TF_CALL_MINE(ADD)\nALL();",
    ]) {
      const { workspace } = await openFixture({ "a.cc": `${text}\n${kernel('"Abs"')}` });
      assert.match(workspace.unread()[0].reason, /found/, text);
    }
  });

  test("a branch that is off may define an op with a library from outside it", async () => {
    const library = 'static torch::Library lib(torch::Library::DEF, "my", c10::nullopt, __FILE__, __LINE__);';
    const branch = '#ifdef WITH_F\nstatic auto& f = lib.def("f() -> ()");\nTORCH_LIBRARY_IMPL(my, CPU, m) {}\n#endif';
    const { registry } = await openFixture({ "a.cpp": `${library}\n${branch}` });
    assert.equal(registry.getAnywhere(definitions, "my::f")[0].scope.off, "WITH_F");
  });

  test("a macro that opens a function is expanded", async () => {
    const { registry } = await openFixture({
      "a.cc": `#define BEGIN(n) void n() { int x\nBEGIN(f);\n${kernel('"A"')}\n}`,
    });
    assert.ok(registry.get(kernels, "A")[0].scope.body);
  });

  test("a body is read for the list that it includes", async () => {
    for (const head of ["void f()", "struct S"]) {
      const text = `#define ADD(T) ${kernel('"A"', "T")}\n${head} {\n#include "list.inc"\n};`;
      const { registry } = await openFixture({ "a.cc": text, "list.inc": "ADD(bool);" });
      assert.equal(registry.get(kernels, "A")[0].scope.unit.split("/").at(-1), "a.cc", head);
    }
  });

  test("removing a registration leaves the macro use after it", async () => {
    const text = `#define ADD(T) ${kernel('"A"', "T")}\n#define DECLARE(T) void f(T)\nADD(float)\nDECLARE(float);`;
    const { registry, textAt } = await openFixture({ "a.cc": text });
    assert.equal(textAt(registry.get(kernels, "A")[0].removal), "ADD(float)");
  });
});

const CONDITIONS = ["GOOGLE_CUDA", "GOOGLE_CUDA || TENSORFLOW_USE_ROCM", "TENSORFLOW_USE_ROCM", "!GOOGLE_CUDA"];
const PIECES = [
  kernel('"A"'),
  kernel('"A"', "TYPE"),
  kernel("kName"),
  "ADD(float);",
  "ADD(TYPE)",
  "TF_CALL_half(ADD);",
  "DECLARE(int);",
  '#include "list.inc"',
  "#undef TYPE\n#define TYPE double",
  "#undef TYPE\n#define TYPE int64",
  `#undef ADD\n#define ADD(T) ${kernel('"B"', "T")}`,
  "int x;",
];
const { block } = fc.letrec((tie) => ({
  block: fc.array(tie("piece"), { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join("\n")),
  piece: fc.oneof(
    { maxDepth: 2 },
    { weight: 5, arbitrary: fc.constantFrom(...PIECES) },
    {
      weight: 3,
      arbitrary: fc
        .tuple(fc.constantFrom(...CONDITIONS), tie("block"))
        .map(([test, body]) => `#if ${test}\n${body}\n#endif`),
    },
    fc
      .tuple(tie("block"), tie("block"))
      .map(([first, second]) => `#if GOOGLE_CUDA\n${first}\n#else\n${second}\n#endif`),
    fc
      .tuple(fc.constantFrom("namespace n", "void f()", "struct S"), tie("block"))
      .map(([head, body]) => `${head} {\n${body}\n};`),
    tie("block").map((body) => `#if GOOGLE_CUDA\nvoid g() {\n#endif\n${body}\n#if GOOGLE_CUDA\n}\n#endif`),
  ),
}));
const HEAD = `#define TYPE int32\n#define ADD(T) ${kernel('"A"', "T")}\n#define DECLARE(T) void d(T)\nconst char kName[] = "C";\n`;

suite("reading several configurations together", () => {
  test("a function that only one of them opens is not around the others' code", async () => {
    const text = `#if TENSORFLOW_USE_ROCM\nvoid f() {\n#endif\n${kernel('"A"')}\n#if TENSORFLOW_USE_ROCM\n}\n#endif`;
    const { registry } = await openFixture({ "a.cc": text });
    const found = registry.get(kernels, "A").map(({ scope }) => `${scope.only} ${scope.body ? "called" : "loaded"}`);
    assert.deepEqual(found.sort(), ["default,cuda loaded", "rocm called"]);
  });

  test("gives each what reading it alone gives", async () => {
    const seenIn = ({ registry }, name) =>
      registry
        .keys(kernels)
        .flatMap((op) => registry.get(kernels, op))
        .filter(({ scope }) => scope.only?.includes(name) ?? true)
        .map(({ op, span, constraints, scope }) => JSON.stringify([op, span, constraints[0].values, scope.body]))
        .sort();
    await fc.assert(
      fc.asyncProperty(block, async (body) => {
        const { root, workspace } = await openFixture({ "a.cc": HEAD + body, "list.inc": "ADD(bool);" });
        for (const configuration of workspace.configurations) {
          assert.deepEqual(
            seenIn(workspace, configuration),
            seenIn(await openFolder(root, { configuration }), configuration),
          );
        }
      }),
      { seed: 14, numRuns: fuzzRuns(150) },
    );
  });
});
