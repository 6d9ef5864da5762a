import assert from "node:assert/strict";
import { definitions, kernels } from "../../../../server/src/frameworks/torch/model/facts";
import { module, registrations } from "../../../frameworks/torch/read/python/support";
import { checkFindings, openFixture } from "../../../support/fixture";

/** The names that the code gives to `mark`, which defines an op of each. */
async function marked(code: string) {
  const prelude = `import torch\ndef mark(name):\n  torch.library.define(f"t::{name}", "() -> ()")\n`;
  const body = code.replaceAll(new RegExp(`^${/^ *(?=\S)/m.exec(code)![0]}`, "gm"), "");
  const found = await registrations({ "ops.py": prelude + body });
  return found.map((line) => (line.startsWith("unread") ? "?" : line.replace(/^t::|\(.*/g, ""))).join(" ");
}

suite("Python values", () => {
  const cases = {
    "constants, f-strings and concatenation": [`A = "a"; B = f"{A}_{1 + 1}"\nmark(B + "x" "y")`, "a_2xy"],
    "format, percent and join": [
      `mark("{}_{k}".format("a", k=1))\nmark("b%s%d" % ("c", 2))\nmark("_".join(["d", "e"]))`,
      "a_1 bc2 d_e",
    ],
    "splitting and slicing": [`s = "ns::op(x)"\nmark(s.split("::")[-1][:2])\nmark(s[: s.index(":")].upper())`, "NS op"],
    "an inherited class method gets the class that it is called on": [
      `class A:\n  n = "a"\n  @classmethod\n  def add(cls): mark(cls.n)\nclass B(A): n = "b"\nclass C(B): n = "c"\nA.add()\nB.add()\nC().add()`,
      "a b c",
    ],
    escapes: [`mark("a\\x62\\\n")`, "ab"],
    "a name has the value that it had then": [`n = "a"\nfirst = n + "1"\nn = "b"\nmark(n)\nmark(first)`, "a1 b"],
    unpacking: [`a, (b, *rest) = "a", ["b", "c", "d"]\nmark(a + b + rest[1])`, "abd"],
    "loops over tuples, dictionaries and ranges": [
      `for k, v in {"a": 1, "b": 2}.items():\n  for i in range(v): mark(f"{k}{i}")`,
      "a0 b0 b1",
    ],
    "zip, enumerate and comprehensions": [
      `for i, (a, b) in enumerate(zip("p q".split(), [c + c for c in ("x", "y", "z") if c != "y"])): mark(f"{a}{b}{i}")`,
      "pxx0 qzz1",
    ],
    "a set has each item once": [`for n in set(["a", "b"] + ["a"]): mark(n)`, "a b"],
    "so have a set literal and a set comprehension": [
      `for n in {"a", "b", "a", *["b"]}: mark(n)\nfor n in {s[0] for s in ["cx", "cy"]}: mark(n)`,
      "a b c",
    ],
    "equal tuples are one item or key": [
      `for n, i in {("a", 1), ("a", 1), ("a", 2)}: mark(f"{n}{i}")\nfor n, i in {("b", 1): 0, ("b", 1): 1}: mark(n)`,
      "a1 a2 b",
    ],
    "so are equal nested ones": [
      `for n, (i, j) in {("a", (1, 2)), ("a", (1, 2)), ("a", (1, 3))}: mark(f"{n}{j}")`,
      "a2 a3",
    ],
    "a key that doubles itself many times is still an item": [
      `t = ()\n${"t = (t, t)\n".repeat(80)}for n, _ in {("a", t)}: mark(n)`,
      "a",
    ],
    "reversed and sorted change the order": [
      `for i, n in enumerate(reversed(["a", "b"])): mark(f"{n}{i}")\nmark(sorted({"d": 0, "c": 0})[0])`,
      "a1 b0 c",
    ],
    "a name that a loop does not get to assign": [`n = "a"\nfor i in [1]:\n  if i > 1: n = "b"\nmark(n)`, "a"],
    "a loop that may break early leaves its variable unknown": [
      `import os\nfor n in "a", "b":\n  if os.name: break\nmark(n)`,
      "?",
    ],
    "continue and break": [
      `for n in "a", "b", "c", "d":\n  if n == "b": continue\n  if n == "d": break\n  mark(n)`,
      "a c",
    ],
    "lists and dictionaries that are changed": [
      `L = ["a"]\nL.append("b")\nD = {"c": 0}\nfor n in L: D[n + n] = 0\nL += ["d"]\nfor n in [*D, *L]: mark(n)`,
      "a aa b bb c d",
    ],
    "branches that constants decide": [
      `from typing import TYPE_CHECKING\nif TYPE_CHECKING: mark("a")\nelif 1 > 2: mark("b")\nelse: mark("c")`,
      "c",
    ],
    "functions, defaults and keywords": [
      `def name(a, *rest, b="y", **more): return a + rest[0] + b + more["c"]\nmark(name("w", "x", c="z"))`,
      "wxyz",
    ],
    "partials and lambdas": [`from functools import partial\npartial(lambda a, b: mark(a + b), "x")(b="y")`, "xy"],
    "decorator factories": [
      `def op(prefix):\n  def apply(f):\n    mark(prefix + f.__name__)\n    return f\n  return apply\n@op("a")\n@op("b")\ndef c(): pass`,
      "ac bc",
    ],
    classes: [
      `class Base:\n  SEP = "_"\n  def __init__(self, p): self.p = p\n  def add(self, n): mark(self.p + self.SEP + n)\nclass Ops(Base):\n  def __init__(self):\n    super().__init__("a")\nOps().add("b")`,
      "a_b",
    ],
    "data classes": [
      `import dataclasses\n@dataclasses.dataclass\nclass Spec:\n  name: str\n  suffix: str = "x"\nfor s in [Spec("a"), Spec("b", suffix="y")]: mark(s.name + s.suffix)`,
      "ax by",
    ],
    "what only a run can tell is unread": [`import os\nmark(os.environ["OP"])`, "?"],
    "a name that differs by branch is unread": [`import os\nn = "a"\nif os.name: n = "b"\nmark(n)`, "?"],
    "a counter is unread after its first pass": [`i = 0\nfor _ in range(2):\n  mark(f"a{i}")\n  i += 1`, "a0 ?"],
    "a while loop is unread": [`i = 0\nwhile i < 2:\n  mark(f"a{i}")\n  i += 1`, "?"],
    "a table that functions fill is never taken for complete": [
      `T = ["a"]\ndef add(n): T.append(n)\nfor n in T: mark(n)`,
      "a ?",
    ],
    "a global that a function sets is unread": [`N = "a"\ndef set():\n  global N\n  N = "b"\nmark(N)`, "?"],
    "recursion ends": [`def again(n):\n  return again(n)\nmark(again("a"))`, "?"],
    "a statement with a syntax error costs only itself": [`mark("a")\nmark("b",,\ndef f(): pass\nmark("c")`, "a c ?"],
  };
  for (const [title, [code, wanted]] of Object.entries(cases)) {
    test(title, async () => assert.equal(await marked(code), wanted));
  }

  test("CRLF, a byte order mark, tabs and accents change nothing", async () => {
    const clean = `# é😀\nimport torch\nlib = torch.library.Library("t", "DEF")\nif torch:\n\tlib.define("""f(\n\tTensor x) \\\n-> Tensor""")\n\tlib.impl("f", \\\n lambda é: é, "CPU")\n`;
    const wanted = ["t::f(Tensor x) -> Tensor", "t::f CPU <lambda>"];
    for (const text of [clean, `\ufeff${clean.replaceAll("\n", "\r\n")}`]) {
      assert.deepEqual(await registrations({ "ops.py": text }), wanted);
      const { registry, textAt } = await openFixture({ "ops.py": text });
      assert.equal(textAt(registry.get(kernels, "t::f")[0].nameSpan), "f");
    }
  });
});

suite("Python flows", () => {
  const library = (code: string) =>
    module(`      lib = torch.library.Library("t", "DEF")\n      lib.define("f(Tensor x) -> Tensor")${code}`);

  test("arms of an if or try exclude each other, but a try body and its else do not", () =>
    checkFindings(
      library(`
      if torch.version.hip: lib.impl("f", a, "CUDA")
      else: lib.impl("f", b, "CUDA")
      try:
          lib.impl("f", a, "CPU")
      except ImportError:
          lib.impl("f", b, "CPU")
      else:
          lib.impl("f", c, "CPU")
          #^^^^^^^ warning torch/overridden-kernel
      `),
    ));

  test("what follows an early return excludes what precedes it", () =>
    checkFindings(
      library(`
      def setup():
          if torch.version.hip:
              lib.impl("f", a, "CUDA")
              return
          lib.impl("f", b, "CUDA")
      setup()
      `),
    ));

  test("a function conflicts with its module only when it is called at load time", () =>
    checkFindings(
      library(`
      lib.impl("f", a, "CPU")
      def on_request(): lib.impl("f", b, "CPU")
      def at_load():
          lib.impl("f", c, "CPU")
          #^^^^^^^ warning torch/overridden-kernel
      at_load()
      `),
    ));

  test("a set-up function with a flag may be called twice", () =>
    checkFindings(
      library(`
      done = False
      def setup():
          global done
          if done: return
          done = True
          lib.impl("f", a, "CPU")
      setup()
      setup()
      `),
    ));

  test("a wrapper's fault is shown at the call that names the op", () =>
    checkFindings(
      library(`
      def add(name): lib.impl(name, a, "CPU")
      def add_all():
          add("f")
          add("f")
          #^^ warning torch/overridden-kernel
      add_all()
      `),
    ));

  test("so is that of a wrapper which builds the name", () =>
    checkFindings(
      library(`
      def add(name): torch.library.impl(f"t::{name}", "CPU", a)
      def add_all(verbose):
          add("f")
          add("f")
          #^^ warning torch/overridden-kernel
      add_all(True)
      `),
    ));

  test("a template gives no findings", () =>
    checkFindings(
      library(`
      {% if cpu %}
      lib.impl("f", a, "CPU")
      {% else %}
      lib.impl("f", b, "CPU")
      {% endif %}
      `),
    ));

  test("imports decide the order of modules, not their paths", () =>
    checkFindings(`
      //- a.py
      import torch, z
      torch.library.register_fake("t::f", lambda x: x)
      #^^^^^^^^^^ error torch/fake-on-composite
      //- z.py
      import torch
      torch.library.define("t::f", "(Tensor x) -> Tensor")
      torch.library.impl("t::f", "CompositeImplicitAutograd", lambda x: x)
    `));

  test("a package's __init__ orders its modules", () =>
    checkFindings(`
      //- p/__init__.py
      from . import z, a
      //- p/z.py
      import torch
      torch.library.define("t::f", "(Tensor x) -> Tensor")
      torch.library.register_fake("t::f", lambda x: x)
      //- p/a.py
      import torch
      torch.library.impl("t::f", "CompositeImplicitAutograd", lambda x: x)
    `));
});

suite("Python limits", () => {
  const call = `torch.library.define(NAME, "() -> ()")`;
  const hostile = {
    steps: `for a in range(9999):\n for b in range(9999):\n  NAME = a\n  torch.library.impl`,
    brackets: `NAME = ${"(".repeat(5000)}"t::f"${")".repeat(5000)}\n${call}`,
    chain: `NAME = "t::f"\n${"NAME = NAME + ''\n".repeat(5000)}${call}`,
    blocks: `${Array.from({ length: 200 }, (_, depth) => `${" ".repeat(depth)}if x:\n`).join("")}${" ".repeat(200)}${call}`,
  };
  for (const [title, code] of Object.entries(hostile)) {
    test(`a file past the limit on ${title} is left out alone`, async () => {
      const good = `import torch\nNAME = "t::g"\n${call}`;
      const { workspace } = await openFixture({ "bad.py": `import torch\n${code}`, "good.py": good });
      assert.deepEqual(
        workspace.findings().map(({ code }) => code),
        ["workspace/limit"],
      );
      assert.deepEqual(workspace.registry.keys(definitions), ["t::g"]);
    });
  }

  test("a string that doubles is unread long before the memory is full", async () => {
    assert.equal(await marked(`s = "ab"\n${"s = s + s\n".repeat(60)}mark(s)`), "?");
  });

  test("nor do a function's long loops", async () => {
    const loops = "def sweep():\n for a in range(9999):\n  for b in range(9999):\n   if a < 0: mark(f'x{a}')";
    assert.equal(await marked(`${loops}\nmark("b")`), "b ?");
  });

  test("ordinary code around a registration reaches no limit", async () => {
    const layers = Array.from({ length: 40 }, (_, n) => `def f${n}(x): return ${`f${n + 1}(x) + `.repeat(5)}""\n`);
    assert.equal(await marked(`${layers.join("")}mark(f0("a"))\nmark("b")`), "b ?");
  });
});
