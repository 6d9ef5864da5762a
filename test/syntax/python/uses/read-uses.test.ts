import assert from "node:assert/strict";
import fc from "fast-check";
import { openFixture, openFolder } from "../../../support/fixture";
import { fuzzRuns } from "../../../support/fuzz";
import { everythingIn } from "../../../support/same-answers";

/** Each use in `use.py` as `name at text`, with `[…]` around where it spells the op's name. The plain reader must agree. */
async function usesIn(source, others = {}) {
  const { workspace, root, file, textAt } = await openFixture({ "use.py": source, ...others });
  assert.deepEqual(everythingIn(workspace), everythingIn(await openFolder(root, { exhaustive: true })));
  return workspace
    .factsIn(file("use.py"))
    .filter(({ topic }) => topic.name.endsWith("/use"))
    .map(({ fact }) => `${fact.name} at ${textAt(fact.span)}${fact.nameSpan ? ` [${textAt(fact.nameSpan)}]` : ""}`);
}

const namesIn = async (source, others?) => (await usesIn(source, others)).map((use) => use.split(" ")[0]);

const CUSTOM_OP = `import torch
@torch.library.custom_op("demo::blur", mutates_args=())
def blur(x: torch.Tensor) -> torch.Tensor: return x.clone()
`;

suite("uses of ops in Python", () => {
  test("an op, with its overload if it names one", async () => {
    const source = "import torch\ntorch.ops.demo.demo(torch.ops.aten.add.Tensor(x).shape, torch.ops.a.f.overloads())";
    assert.deepEqual(await usesIn(source), [
      "demo::demo at torch.ops.demo.demo [demo]",
      "aten::add.Tensor at torch.ops.aten.add.Tensor [add]",
      "a::f at torch.ops.a.f [f]",
    ]);
  });

  test("through imports and assignments, with CRLF too", async () => {
    const source = `import torch as th
from torch import nn, ops as O
aten = th._ops.ops.aten  # short
mine: Any = O.demo
first, second = mine.one, O.other
aten.relu.default(mine.scale(first(second.two(x))))
self.aten.other(x)`;
    const names = ["demo::one", "aten::relu.default", "demo::scale", "demo::one", "other::two"];
    for (const each of [source, source.replaceAll("\n", "\r\n")]) assert.deepEqual(await namesIn(each), names);
  });

  test("an alias holds only in its scope, and only until it is given another value", async () => {
    const source = `import torch
ops = torch.ops.demo
def local():
    ops = torch.ops.vendor
    ops.a(1)
def outer():
    ops.b(1)
def hidden(ops):
    ops.c(1)
    return [torch.ops.demo.d for torch in xs], lambda torch: torch.ops.demo.e
def looped():
    for ops in others:
        ops.f(1)
def changed():
    mine = torch.ops.demo
    mine.g(1)
    mine = load()
    mine.h(1)
`;
    assert.deepEqual(await namesIn(source), ["vendor::a", "demo::b", "demo::g"]);
  });

  test("through other modules: by name, as a module, by a star, and passed on by a package", async () => {
    const others = {
      "pk/__init__.py": "from . import _ops as native\nfrom .custom import blur\n",
      "pk/_ops.py": "import torch\nops = torch.ops.demo\nscale = ops.scale.default\n",
      "pk/custom.py": CUSTOM_OP,
    };
    const source = `import pk, pk._ops
from pk._ops import ops as O
from pk._ops import *
from pk import blur, native
O.a(1); ops.b(1); pk._ops.ops.c(1); native.ops.d(1); scale(1); blur(1); pk.blur(1)
`;
    assert.deepEqual((await namesIn(source, others)).sort(), [
      ..."a b blur.default blur.default c d scale.default".split(" ").map((name) => `demo::${name}`),
    ]);
  });

  test("through self, getattr, f-strings and an optional import", async () => {
    const source = `import torch
NAME = "scale"
try:
    maybe = torch.ops.demo
except AttributeError:
    maybe = None
class Layer:
    def __init__(self):
        self.ops = getattr(torch.ops, "demo")
    def forward(self, x, other):
        self.ops.a(x), maybe.b(x), getattr(self.ops, NAME)(x), getattr(self.ops, f"{NAME}_out")(x), getattr(self.ops, other)
`;
    assert.deepEqual(await usesIn(source), [
      "demo::a at self.ops.a [a]",
      "demo::b at maybe.b [b]",
      "demo::scale at getattr(self.ops, NAME) [scale]",
      'demo::scale_out at getattr(self.ops, f"{NAME}_out")',
    ]);
  });

  test("a variable that holds an op is a use that does not spell its name", async () => {
    assert.deepEqual(await usesIn(`${CUSTOM_OP}scale = torch.ops.demo.scale\nscale(blur(x))\n`), [
      "demo::scale at torch.ops.demo.scale [scale]",
      "demo::scale at scale",
      "demo::blur.default at blur",
    ]);
  });

  test("a function of torch.library that names an op", async () => {
    const source =
      'import torch\ntorch.library.get_kernel("demo::a", "CPU")\ntorch.library.register_torch_dispatch("demo::b.out", M, f)';
    assert.deepEqual(await namesIn(source), ["demo::a.default", "demo::b.out"]);
  });

  test("not in comments, strings or other attributes, but in a statement that is half typed", async () => {
    const source = `import torch  # torch.ops.a.b
"""it's torch.ops.a.b
"""
s = 'torch.ops.a.b'; tf.ops.a.b(); torch.ops.load_library.x; torch.ops.higher_order.cond(p); torch.ops.a.name
y = torch.ops.demo.scale(x, by=
`;
    assert.deepEqual(await namesIn(source), ["demo::scale"]);
  });

  test("TensorFlow's raw_ops, loaded libraries and generated modules", async () => {
    const source = `import tensorflow as tf
from tensorflow.python.ops import gen_math_ops
from mine import gen_model
from loader import lib
lazy = LazySO("ops/_lab.so")
tf.raw_ops.Abs(x=1), lib.zero_out(1), lib.ZeroOut(x=1), lazy.ops.lab_top(1), gen_math_ops.neg(1), gen_model.scale(1)
`;
    assert.deepEqual(
      await namesIn(source, { "loader.py": "import tensorflow as tf\nlib = tf.load_op_library(path)\n" }),
      [..."Abs op_library.zero_out ZeroOut op_library.lab_top op_library.neg".split(" ")],
    );
  });

  test("any mix of their pieces is read without a fault, and as the plain reader does", async () => {
    const pieces = fc.constantFrom(
      ...[
        "torch",
        ".ops",
        ".a",
        ".b",
        " ",
        "\n",
        "a = ",
        '"',
        "'''",
        "#",
        "(",
        ")",
        "hasattr(",
        ', "f"',
        "a",
        "self.a",
      ],
      ...["\ndef f(a):\n  ", "\nclass C:\n  ", "\nfor a in b:\n  ", "\nfrom use import *\n", "@torch.compile\n"],
    );
    const property = fc.asyncProperty(fc.array(pieces, { maxLength: 30 }), async (parts) => {
      await usesIn(`import torch\n${parts.join("")}`, { "other.py": "from use import a\na.b(1)\n" });
    });
    await fc.assert(property, { seed: 1, numRuns: fuzzRuns(300) });
  });
});
