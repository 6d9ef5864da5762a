import assert from "node:assert/strict";
import fc from "fast-check";
import { registrations, registrationsIn } from "../../../frameworks/torch/read/python/support";
import { openFixture, openFolder, removeFile, writeFiles } from "../../../support/fixture";
import { fuzzRuns } from "../../../support/fuzz";

const WRAPPER = `from torch.library import Library
from .names import NAMESPACE
LIB = Library(NAMESPACE, "DEF")
def declare(name):
    LIB.define(name + "() -> ()")
`;
const PACKAGE = {
  "src/pkg/__init__.py": "from .wrapper import declare\n",
  "src/pkg/names.py": 'NAMESPACE = "t"\n',
  "src/pkg/wrapper.py": WRAPPER,
};

suite("Python across modules", () => {
  const users = {
    "a relative import": ["src/pkg/user.py", 'from .wrapper import declare as d\nd("f")'],
    "a package's re-export": ["user.py", 'from pkg import declare\ndeclare("f")'],
    "a dotted module": ["user.py", 'import pkg.wrapper\npkg.wrapper.declare("f")'],
    "an aliased submodule": ["user.py", 'from pkg import wrapper as w\nw.declare("f")'],
    "a star import": ["user.py", 'from pkg.wrapper import *\ndeclare("f")'],
    "an imported Library": ["user.py", 'from pkg.wrapper import LIB\nLIB.define("f() -> ()")'],
    "an import inside a function": ["user.py", 'def go():\n  from pkg import declare\n  declare("f")\ngo()'],
  };
  for (const [title, [name, text]] of Object.entries(users)) {
    test(`a file that never names torch is read through ${title}`, async () => {
      const found = await registrations({ ...PACKAGE, [name]: text });
      assert.equal(found[0], "t::f() -> ()");
    });
  }

  test("among many files that never use the API, one may call a vendored wrapper of it", async () => {
    const others = Object.fromEntries(
      Array.from({ length: 201 }, (_, number) => [`pkg/m${number}.py`, "# like torch"]),
    );
    const found = await registrations({
      ...others,
      "pkg/third_party/kit.py": WRAPPER,
      "pkg/third_party/names.py": 'NAMESPACE = "t"',
      "pkg/ops.py": 'import torch\nfrom .third_party.kit import declare\ndeclare("f")',
    });
    assert.equal(found[0], "t::f() -> ()");
  });

  test("a wrapper is unread only until a call of it is read, even through another wrapper", async () => {
    assert.deepEqual(await registrations(PACKAGE), [
      "unread: the schema is computed at run time, and no call was found",
    ]);
    const outer = 'from pkg import declare\ndef twice(name):\n  declare(name + "1")\n  declare(name + "2")';
    const files = { ...PACKAGE, "outer.py": outer, "user.py": 'import outer\nouter.twice("f")' };
    assert.deepEqual(await registrations(files), ["t::f1() -> ()", "t::f2() -> ()"]);
  });

  test("what a function cannot name is unread there, and not at each of its callers", async () => {
    const { workspace, file } = await openFixture({
      "passes.py": 'import os, torch\ndef lower(model):\n  torch.library.define(os.environ["OP"], "() -> ()")',
      "user.py": "from passes import lower\nlower(1)\ndef main():\n  lower(2)",
    });
    assert.deepEqual(
      workspace.unread().map(({ span }) => span.file),
      [file("passes.py")],
    );
  });

  test("a wrapper outside the given paths is followed", async () => {
    const files = { ...PACKAGE, "src/pkg/user.py": 'from pkg import declare\ndeclare("f")' };
    assert.deepEqual(await registrations(files, { paths: ["src/pkg/user.py"] }), ["t::f() -> ()"]);
  });

  test("modules that import each other are read", async () => {
    const a =
      'import torch\nNAME = "t::f"\nfrom b import SCHEMA, LOOP\ntorch.library.define(NAME, SCHEMA)\ntorch.library.define(LOOP, SCHEMA)';
    const found = await registrations({ "a.py": a, "b.py": 'from a import NAME, LOOP\nSCHEMA = "() -> ()"' });
    assert.deepEqual(found, ["t::f() -> ()", "unread: the op name is computed at run time"]);
  });

  test("PyTorch's own definition of its API is not followed", async () => {
    const files = {
      "torch/__init__.py": "",
      "torch/library.py":
        'import torch\ndef define(name, schema):\n  torch.library.Library("wrong", "DEF").define("g() -> ()")',
      "torch/sub/__init__.py": 'import torch\nfrom ..library import define\ndefine("t::f", "() -> ()") # torch.library',
    };
    assert.deepEqual(await registrations(files), ["t::f() -> ()"]);
  });

  test("a large tree without registrations notices its first wrapper", async () => {
    const filler = Object.fromEntries(Array.from({ length: 220 }, (_, n) => [`m${n}.py`, "import os\n"]));
    const files = {
      ...filler,
      ...PACKAGE,
      "src/pkg/wrapper.py": "",
      "user.py": 'from pkg import declare\ndeclare("f")',
    };
    const { workspace, file } = await openFixture(files);
    assert.deepEqual(registrationsIn(workspace), []);
    workspace.setText(file("src/pkg/wrapper.py"), WRAPPER);
    await workspace.refresh();
    assert.deepEqual(registrationsIn(workspace), ["t::f() -> ()"]);
  });

  test("after any edits, creations and deletions the result is a cold run's", async () => {
    const versions = {
      "src/pkg/__init__.py": [PACKAGE["src/pkg/__init__.py"], "", "from .other import *"],
      "src/pkg/names.py": ['NAMESPACE = "t"', 'NAMESPACE = "u"'],
      "src/pkg/wrapper.py": [WRAPPER, "def declare(name): pass"],
      "src/pkg/other.py": ['from . import wrapper\ndef declare(name): wrapper.declare(name + "_other")'],
      "pkg.py": ['import torch\ndef declare(name): torch.library.define("near::" + name, "() -> ()")'],
      "user.py": ['from pkg import declare\ndeclare("f")', 'import pkg.other\npkg.other.declare("g")'],
    };
    const change = fc.constantFrom(
      ...Object.entries(versions).flatMap(([name, texts]) => [...texts, undefined].map((text) => ({ name, text }))),
    );
    const property = fc.asyncProperty(fc.array(change, { minLength: 6, maxLength: 12 }), async (changes) => {
      const { workspace, root, file } = await openFixture({ ...PACKAGE, "user.py": versions["user.py"][0] });
      for (const { name, text } of changes) {
        if (text === undefined) removeFile(file(name));
        else writeFiles(root, { [name]: text });
        workspace.changedOnDisk(file(name));
        await workspace.refresh();
        assert.deepEqual(registrationsIn(workspace), registrationsIn(await openFolder(root)));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: fuzzRuns(25) });
  });

  test("no prefix or mutation of a module makes the reader throw", async () => {
    const text = `import torch, functools
from typing import *
from torch._python_dispatcher import PythonDispatcher
class Ops(object):
    def __init__(self, ns="t", *a, **k): self.lib = torch.library.Library(ns, "DEF")
    def add(self, name, table):
        for key, (f, *_) in {**table}.items():
            if not hasattr(torch.ops.t, name[:1]): self.lib.impl(f"{name!r:>3}", f, key); continue
try:
    with torch.library._scoped_library("s", "DEF") as lib: lib.define("""f(Tensor x)\\n -> ()""")
except (A, B) as e: del lib
Ops().add("%s" % "f", {k: [lambda x=1: x] for k in ("CPU",) if k})
@torch.library.custom_op("t::g", mutates_args=("x"))
def g(x: "Optional[torch.Tensor]", /, y: Tuple[int, ...] | None = -1.5) -> None: return
functools.partial(g.register_kernel, "cpu")(g)
PythonDispatcher().register(["CPU", "CPU"])
`;
    const { workspace, file } = await openFixture({ "ops.py": text });
    const position = fc.nat(text.length);
    const inserted = fc.constantFrom("", "", ...`()[]{}"':,.*@=\\#\n \0é`, "lambda ", "self", "g", '"""');
    const property = fc.asyncProperty(position, fc.nat(12), inserted, fc.boolean(), async (at, length, piece, cut) => {
      workspace.setText(file("ops.py"), text.slice(0, at) + piece + (cut ? "" : text.slice(at + length)));
      await workspace.refresh();
      for (const { code, fixes } of workspace.findings()) {
        assert.notEqual(code, "workspace/limit");
        fixes?.();
      }
    });
    await fc.assert(property, { seed: 1, numRuns: fuzzRuns(300) });
  });
});
