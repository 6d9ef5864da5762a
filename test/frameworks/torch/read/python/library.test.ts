import assert from "node:assert/strict";
import { kernels } from "../../../../../server/src/frameworks/torch/model/facts";
import { applyFix, checkFindings, openFixture } from "../../../../support/fixture";
import { module, registrations } from "./support";

const defining = (code: string) =>
  module(`      lib = torch.library.Library("t", "DEF")\n      lib.define("f(Tensor x) -> Tensor")${code}`);

suite("torch.library in Python", () => {
  test("each way to register gives its key", async () => {
    const found = await registrations(
      defining(`
      from torch import library as tl
      def k(x): pass
      lib.impl("f", k)
      xla = tl.Library("t", "IMPL", "XLA")
      xla.impl(torch.ops.t.f.default, tl.fallthrough_kernel)
      tl.impl(lib, "f", "MPS")(k)
      tl.impl("t::f", ["cpu", "CUDA", "default"], k)
      tl.register_kernel("t::f", "npu", k)
      tl.impl_abstract("t::f")(k)
      tl.register_autograd("t::f", k)
      tl.register_vmap("t::f", k, lib=lib)
      tl.register_autocast("t::f", "cuda", torch.half)
      tl.register_torch_dispatch("t::f", object, k)
      every = tl.Library("_", "IMPL")
      every.fallback(k, "PrivateUse2")
      @tl.define(lib, "g(int n) -> int")
      def g(n): pass
      `),
    );
    const keyed = "MPS CPU CUDA CompositeExplicitAutograd PrivateUse1 Meta Autograd FuncTorchBatched".split(" ");
    assert.deepEqual(found, [
      "t::f(Tensor x) -> Tensor",
      "t::g(int n) -> int",
      "t::f CompositeImplicitAutograd k",
      "t::f XLA fallthrough_kernel",
      ...keyed.map((key) => `t::f ${key} k`),
      "t::f AutocastCUDA register_autocast",
      "t::g CompositeImplicitAutograd g",
      "fallback PrivateUse2 k",
    ]);
  });

  test("an op object's name can be renamed, and its other attributes are no overloads", async () => {
    const code = defining(`
      lib.impl(torch.ops.t.f.default, k, "CPU")
      lib.impl(torch.ops.t.f.__name__, k, "CUDA")
      `);
    const { registry, textAt, workspace } = await openFixture(code);
    assert.deepEqual(
      registry.get(kernels, "t::f").map(({ nameSpan }) => textAt(nameSpan)),
      ["f"],
    );
    assert.deepEqual([workspace.findings().length, workspace.unread().length], [0, 1]);
  });

  test("what is not known is unread, and holds back only its own claims", async () => {
    const found = await registrations(
      module(`
      from elsewhere import lib, platform, compiler
      lib.define("f(Tensor x) -> Tensor")
      compiler.define("def f(x: int) -> int: return x")
      torch.library.define("t::g", platform.schema)
      torch.library.impl("t::g", platform.key, k)
      torch.library.impl("t::g", "warpdrive", k)
      `),
    );
    assert.deepEqual(found, [
      "t::g(?)",
      "unread: the Library object was not found",
      "unread: the dispatch key or device type is computed at run time",
      "unread: no known backend has the device type warpdrive",
    ]);
  });

  test("registering only what is absent is no conflict", () =>
    checkFindings(
      defining(`
      lib.impl("f", a, "Meta")
      if not hasattr(torch.ops.t, "f"):
          lib.define("f(Tensor x) -> Tensor")
      if "t::f" not in torch.library._defs:
          lib.define("f(Tensor x) -> Tensor")
      try:
          lib.define("f(Tensor x) -> Tensor")
      except RuntimeError:
          pass
      def fake(name, function):
          for key in ["CompositeImplicitAutograd", "Meta"]:
              if torch._C._dispatch_has_kernel_for_dispatch_key(name, key):
                  return
          torch.library.register_fake(name, function)
      fake("t::f", b)
      if hasattr(torch.ops.t, "optional"):
          fake("t::optional", b)
          lib.impl("optional", b, "CPU")
      `),
    ));

  test("a library that has ended conflicts with no later one", () =>
    checkFindings(
      module(`
      from torch.library import Library, _scoped_library
      with _scoped_library("t", "DEF") as first: pass
      with _scoped_library("t", "DEF") as second:
          with _scoped_library("t", "DEF") as inner: pass
          #    ^^^^^^^^^^^^^^^ error torch/duplicate-library
      third = Library("t", "DEF")
      third._destroy()
      fourth = Library("t", "DEF")
      del fourth
      fifth = Library("t", "DEF")
      `),
    ));

  test("a helper's local library ends with each call", () =>
    checkFindings(
      module(`
      def check(key):
          lib = torch.library.Library("t", "DEF")
          lib.define("f(Tensor x) -> Tensor")
          lib.impl("f", k, key)
          torch.ops.t.f(x)
      check("CPU")
      check("CUDA")
      `),
    ));

  test("a decorator factory may look the op up, and cache its library", async () => {
    const found = await registrations(
      module(`
      import functools
      @functools.cache
      def library(): return torch.library.Library("t", "IMPL", "Meta")
      def meta(name, overload="default"):
          def apply(function):
              library().impl(getattr(getattr(torch.ops.t, name), overload), function)
              return function
          return apply
      @meta("f")
      def f(x): pass
      @meta("g", "out")
      def g(x): pass
      `),
    );
    assert.deepEqual(found, ["t::f Meta f", "t::g.out Meta g"]);
  });

  test("a schema may name a class as an opaque type", () =>
    checkFindings(
      defining(`
      lib.define("g(Tensor x, shapes.mesh.Mesh mesh) -> Tensor")
      lib.define("h(torch.Tensor x) -> Tensor")
      #             ^^^^^^^^^^^^ error torch/invalid-schema
      for name in "f", "g", "h": lib.impl(name, k, "CPU")
      `),
    ));

  test("the function define refuses what Library.define takes", async () => {
    for (const [name, schema] of [
      ["t::f", "(Tensor x)->Tensor"],
      ["t::f", "f(Tensor x) -> Tensor"],
      ["t.f", "(Tensor x) -> Tensor"],
    ]) {
      const fixed = await applyFix(
        { "ops.py": `import torch\ntorch.library.define("${name}", "${schema}")` },
        "torch/invalid-schema",
      );
      assert.match(fixed["ops.py"], /define\("t::f", "\(Tensor x\) -> Tensor"\)/);
    }
  });
});

suite("fixes of Python registrations", () => {
  const cases: [code: string, title: RegExp, lines: string[], wanted: string][] = [
    [
      "duplicate-library",
      /FRAGMENT/,
      ['more = torch.library.Library("t", "DEF")'],
      'more = torch.library.Library("t", "FRAGMENT")',
    ],
    [
      "overridden-kernel",
      /allow_override/,
      ['lib.impl("f", a, "CPU")', 'lib.impl("f", b, "CPU",)'],
      '"CPU", allow_override=True,)',
    ],
    [
      "overridden-kernel",
      /later/,
      ['lib.impl("f", a, "CPU")', '@torch.library.impl(lib, "f", "CPU")', "def b(x): pass"],
      '"CPU")\ndef b',
    ],
    [
      "duplicate-fake",
      /earlier/,
      ['@torch.library.register_fake("t::f")', "def _(x): pass", 'lib._register_fake("f", b)'],
      'Tensor")\nlib._register',
    ],
    [
      "composite-conflict",
      /CPU/,
      ['lib.impl("f", a)', 'lib.impl("f", b, "CompositeExplicitAutograd")'],
      'lib.impl("f", a, dispatch_key="CPU")',
    ],
    [
      "fake-on-composite",
      /Explicit/,
      ['lib.impl("f", a, "CompositeImplicitAutograd")', 'lib.impl("f", b, "Meta")'],
      'a, "CompositeExplicitAutograd")',
    ],
    ["unknown-dispatch-key", /CUDA/, ['KEY = "cuda"', 'lib.impl("f", a, KEY)'], 'KEY = "CUDA"'],
    [
      "key-mismatch",
      /Move/,
      ['cpu = torch.library.Library("t", "IMPL", "CPU")', 'cpu.impl("f", a, "XLA")'],
      '_t_xla = torch.library.Library("t", "IMPL", "XLA")\n_t_xla.impl(',
    ],
    [
      "def-in-impl-block",
      /Move/,
      ['cpu = torch.library.Library("t", "IMPL")', "if x:", '  cpu.define("g() -> ()")'],
      '"FRAGMENT")\nif x:\n  _t_fragment.define(',
    ],
    ["namespace-mismatch", /Move/, ['lib.define("u::g() -> ()")'], '_u_fragment.define("u::g'],
  ];
  for (const [code, title, lines, wanted] of cases) {
    test(`${code}: ${title.source}`, async () => {
      const text = [
        "import torch",
        'lib = torch.library.Library("t", "DEF")',
        'lib.define("f(Tensor x) -> Tensor")',
        ...lines,
        "",
      ];
      const fixed = (await applyFix({ "ops.py": text.join("\n") }, `torch/${code}`, title))["ops.py"];
      assert.ok(fixed.includes(wanted), fixed);
    });
  }

  test("a call in a loop, or alone in its block, is not offered for removal", async () => {
    const { registry } = await openFixture(
      defining(`
      for key in "CPU", "CUDA": lib.impl("f", a, key); print(key)
      if x: lib.impl("f", a, "XLA")
      `),
    );
    assert.deepEqual(
      registry.get(kernels, "t::f").map(({ removal }) => removal),
      [undefined, undefined, undefined],
    );
  });
});

suite("a Library that is let go or handed on", () => {
  for (const end of ["lib = None", "del lib", "lib._destroy()", "lib._destroy(); lib = None", "close()"]) {
    test(`a namespace is free again after ${end}`, () =>
      checkFindings(
        module(`
        def close():
            global lib
            lib = None
        lib = torch.library.Library("t", "DEF")
        ${end}
        lib = torch.library.Library("t", "DEF")
        other = torch.library.Library("t", "DEF")
        #       ^^^ error torch/duplicate-library
        `),
      ));
  }

  for (const use of [
    "list(map(lib.define, SCHEMAS))",
    "list(map(lambda schema: lib.define(schema), SCHEMAS))",
    "list(map(functools.partial(lib.define, tags=()), SCHEMAS))",
    "helpers.define_all(define=lib.define)",
    "list(map(add, SCHEMAS))",
    "list(map(torch.library.define, NAMES, SCHEMAS))",
  ]) {
    test(`${use} may define any op`, () =>
      checkFindings(
        module(`
        import functools, helpers
        lib = torch.library.Library("t", "DEF")
        lib.define("scale(Tensor x) -> Tensor")
        lib.impl("scale", k, "CPU")
        ${use.includes("(add") ? "def add(schema): lib.define(schema)" : ""}
        ${use}
        lib.impl("other", k, "CPU")
        #   ^^^ hint torch/undefined-op
        `),
      ));
  }
});
