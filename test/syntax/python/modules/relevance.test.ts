import assert from "node:assert/strict";
import { definitions } from "../../../../server/src/frameworks/torch/model/facts";
import { Relevance } from "../../../../server/src/syntax/python/modules/relevance";
import { outline } from "../../../../server/src/syntax/python/parse/outline";
import { openFixture } from "../../../support/fixture";

/** What a module exports where `wrap` is a wrapper: each name with its distance. */
function exportsOf(text: string): string {
  const { exports } = new Relevance(text, outline(text), [{ text: "wrap", as: "name" }]);
  return [...exports].map(([name, distance]) => `${name} ${distance}`).join(", ");
}

suite("what leads to a registration", () => {
  for (const [body, expected] of [
    ["wrap(x)", "f 0"],
    ["assert wrap(x)", "f 0"],
    ["return len(wrap(x))", "f 0"],
    ["run(wrap, x)", "f 0"],
    ["isinstance(run(wrap, x), int)", "f 0"],
    ["y: Callable = wrap; y(x)", "f 0"],
    ["for each in wrap, x: each(x)", "f 0"],
    ["@wrap\n    def g(y=x): pass", "f 0"],
    ['wrap(f"demo::{x}")', "f 0"],
    ['if x:\n        a = x.split("::")\n    b = []\n    b.append(a)\n    for c in b: wrap(c)', "f 0"],
    ["y = x.schema()\n    wrap(y)", "f 0"],
    ["y = x.schema_in(NAMESPACE)\n    wrap(y)", "f 0"],
    ["def schema(): return x + '()'\n    wrap(schema())", "f 0"],
    ["def kernel(y): return x(y)\n    wrap('name', kernel)", "f 1"],
    ["for y in x.ops_to_keep(x): wrap(y)", "f 1"],
    ['y = "name"\n    wrap(y)', "f 1"],
    ["def g(wrap): wrap(x)", "f 0"],
    ["def g (y=wrap): y(x)", "f 0"],
    ["if isinstance(x, (int, wrap)): pass", ""],
    ["assert hasattr(wrap.table, x)", ""],
    ["if x not in wrap.table: pass", ""],
    ["y: dict[str, wrap] = x", ""],
    ["def g(y: wrap, z=x) -> wrap: pass", ""],
    ['def g(): pass\n    wrap("name", g)', "f 1"],
  ]) {
    test(`${JSON.stringify(body)} gives ${expected || "nothing"}`, () =>
      assert.equal(exportsOf(`def f(x):\n    ${body}\n`), expected));
  }

  test("a result's annotation over several lines has no parameters", () => {
    assert.equal(exportsOf("def f() -> (\n  List[A, B]\n):\n  wrap(List)\n"), "f 1");
  });

  const OPS = "class Ops:\n  @staticmethod\n  def set_up(): wrap(1)\n  @staticmethod\n  def is_on(): pass\n";

  test("a class with a static set-up method leads there only by that method", () => {
    assert.equal(exportsOf(`${OPS}def a(): Ops.set_up()\ndef b(): Ops.is_on()\n`), "Ops.set_up 1, a 2");
  });

  test("a static method with a parameter may be called on an instance", () => {
    assert.equal(exportsOf("class Ops:\n  @staticmethod\n  def add(spec): wrap(1)\n"), "Ops 1");
  });

  test("a set-up method is followed through an alias and a package", async () => {
    const { workspace } = await openFixture({
      "pkg/ops.py": `import torch\n${OPS.replace("wrap(1)", 'torch.library.define("t::f", "() -> ()")')}`,
      "pkg/__init__.py": "from .ops import Ops\n",
      "main.py": "from pkg import Ops as Renamed\nRenamed.set_up()\n",
    });
    assert.ok(workspace.registry.get(definitions, "t::f").some(({ scope }) => scope.unit.endsWith("/main.py")));
  });
});
