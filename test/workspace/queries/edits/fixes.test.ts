import assert from "node:assert/strict";
import { offeredFixes } from "../../../../server/src/workspace/queries/edits/fixes";
import { applyEdits, openFixture } from "../../../support/fixture";

/** The files after the first edit with such a title, or undefined where none is offered. */
async function fixed(files, title: RegExp) {
  const { workspace, root } = await openFixture(files);
  assert.notDeepEqual(workspace.findings(), []);
  const fixes = workspace.findings().flatMap((finding) => offeredFixes(workspace, finding));
  const fix = fixes.find((each) => each.edits.length > 0 && title.test(each.title));
  return fix && { title: fix.title, ...(await applyEdits(workspace, root, fix.edits)) };
}

const cpp = (schema, code) =>
  `${code}\nTORCH_LIBRARY(demo, m) { m.def("f(${schema}) -> Tensor"); }\n` +
  `TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("f", &f); }\n`;
const python = (schema, ...lines) =>
  [
    "import torch",
    'lib = torch.library.Library("demo", "DEF")',
    `lib.define("a(${schema}) -> Tensor")`,
    ...lines,
    "",
  ].join("\n");

suite("offered fixes: a C++ kernel's types", () => {
  const rewritten = async (schema, code, more = {}) =>
    (await fixed({ "ops.cpp": cpp(schema, code), ...more }, /demands/))?.["ops.cpp"].split("\n")[0];

  test("parameters in another order move, and keep their types", async () => {
    assert.equal(
      await rewritten(
        "Tensor x, int n, float s",
        "at::Tensor f(at::Tensor x, double s, int64_t n) { return x * s + n; }",
      ),
      "at::Tensor f(at::Tensor x, int64_t n, double s) { return x * s + n; }",
    );
  });

  test("a parameter keeps its name when another is added", async () => {
    assert.equal(
      await rewritten("Tensor x, int n", "at::Tensor f(at::Tensor input) { return input; }"),
      "at::Tensor f(at::Tensor input, int64_t n) { return input; }",
    );
  });

  for (const [why, schema, code] of [
    ["only a declaration is found", "Tensor x, int n", "at::Tensor f(at::Tensor x, int n);"],
    ["a used parameter would go", "Tensor x", "at::Tensor f(at::Tensor x, double s) { return x * s; }"],
    [
      "a used parameter would change its kind",
      "Tensor x, int? n",
      "at::Tensor f(at::Tensor x, int64_t n) { return x * n; }",
    ],
    [
      "std::min would get two types",
      "Tensor x, int n",
      "at::Tensor f(at::Tensor x, int n) { return x * std::min(n, 3); }",
    ],
    [
      "a new parameter would hide a variable",
      "Tensor x, int n",
      "at::Tensor f(at::Tensor x) { int n = 2; return x * n; }",
    ],
    ["the result would change its kind", "Tensor x", "void f(at::Tensor x) {}"],
  ]) {
    test(`none where ${why}`, async () => assert.equal(await rewritten(schema, code), undefined));
  }

  test("none where other code calls the function", async () => {
    const code = "at::Tensor f(at::Tensor x) { return x; }";
    const caller = { "g.cpp": "at::Tensor f(at::Tensor);\nat::Tensor g(at::Tensor x) { return f(x); }" };
    assert.equal(await rewritten("Tensor x, int n", code, caller), undefined);
  });

  test("the title names the other file that it edits", async () => {
    const files = {
      "f.h": "inline at::Tensor f(at::Tensor x, int n) { return x; }",
      "ops.cpp": cpp("Tensor x, int n", '#include "f.h"'),
    };
    assert.match((await fixed(files, /demands/)).title, /\(edits f\.h\)$/);
  });
});

suite("offered fixes: a Python kernel's parameters", () => {
  const copied = async (schema, definition, ...more) =>
    (await fixed({ "p.py": python(schema, definition, 'lib.impl("a", f, "CPU")', ...more) }, /Copy/))?.["p.py"].split(
      "\n",
    )[3];

  test("a used parameter keeps its name, and **kwargs stays", async () => {
    assert.equal(
      await copied("Tensor x, int n", "def f(input, *, tile=4, **kwargs): return g(input, tile, **kwargs)"),
      "def f(input, n, *, tile=4, **kwargs): return g(input, tile, **kwargs)",
    );
  });

  test("an unused parameter goes, and a used one that nothing would fill stops the fix", async () => {
    assert.equal(await copied("Tensor x", "def f(x, k): return x + 1"), "def f(x): return x + 1");
    assert.equal(await copied("Tensor x", "def f(x, k): return x + k"), undefined);
  });

  test("a function that is called elsewhere only gains defaults", async () => {
    assert.equal(await copied("Tensor x, int n", "def f(x): return x + 1", "y = f(t)"), undefined);
    assert.equal(
      await copied("Tensor x, int n=2", "def f(x): return x + 1", "y = f(t)"),
      "def f(x, n=2): return x + 1",
    );
  });

  test("a function that serves another op stays", async () => {
    const other = ['lib.define("b(Tensor x, int k) -> Tensor")', 'lib.impl("b", f, "CPU")'];
    assert.equal(await copied("Tensor x", "def f(x, k): return x + 1", ...other), undefined);
  });

  test("a small default is written as people write it, in the fix and in the message", async () => {
    const [schema, definition] = ["Tensor x, float eps=1e-6", "def f(x, eps): return x + eps"];
    assert.equal(await copied(schema, definition), "def f(x, eps=1e-6): return x + eps");
    const { workspace } = await openFixture({ "p.py": python(schema, definition, 'lib.impl("a", f, "CPU")') });
    assert.match(workspace.findings()[0].related[0].message, /eps=1e-6\)/);
  });
});

suite("offered fixes: constants", () => {
  const key = python("Tensor x", 'DEVICE = "cpu"', 'lib.impl("a", abs, DEVICE)');

  test("a constant changes only where the registration alone uses it", async () => {
    assert.match((await fixed({ "p.py": key }, /CPU/))["p.py"], /DEVICE = "CPU"/);
    assert.equal(await fixed({ "p.py": `${key}torch.zeros(1, device=DEVICE)\n` }, /CPU/), undefined);
    assert.equal(await fixed({ "p.py": key, "q.py": "from p import DEVICE\nprint(DEVICE)\n" }, /CPU/), undefined);
  });

  test("so does a macro", async () => {
    const ops = `#define NAME "scael"\nTORCH_LIBRARY(demo, m) { m.def("scale(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl(NAME, f); }\n`;
    assert.match((await fixed({ "ops.cpp": ops }, /scale/))["ops.cpp"], /NAME "scale"/);
    assert.equal(await fixed({ "ops.cpp": `${ops}const char* label = NAME;\n` }, /scale/), undefined);
  });
});
