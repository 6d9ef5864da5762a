import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../../support/fixture";
import { module } from "../read/python/support";

function withKernel(schema: string, parameters: string, options = "") {
  const lines = ['lib = torch.library.Library("t", "DEF")', `lib.define("f(${schema}) -> ()")`];
  return {
    "ops.py": ["import torch", ...lines, `def k(${parameters}): pass`, `lib.impl("f", k, "CPU"${options})`].join("\n"),
  };
}

suite("torch/arity-mismatch", () => {
  const faults = [
    ["Tensor x, int n, int m", "x, m: int", /no parameter for n/, "x, n, m: int"],
    ["Tensor x, float eps=1.0", "x, e: float", /no default for eps/, "x, e: float = 1.0"],
    ["Tensor x", "x, y", /needs y/, "x"],
    ["Tensor x, *, ScalarType to=float", "x, *, into=None", /no parameter for to/, "x, *, to=torch.float32"],
    ["Tensor x, *, int[2] pad=1", "\n    x,\n    pad,\n", /no default for pad/, "\n    x,\n    *,\n    pad=[1, 1],\n"],
  ] as const;
  for (const [schema, parameters, message, mended] of faults) {
    test(`(${parameters.trim()}) cannot take (${schema})`, async () => {
      const files = withKernel(schema, parameters);
      assert.match((await openFixture(files)).workspace.findings()[0].message, message);
      assert.deepEqual(await applyFix(files, "torch/arity-mismatch"), withKernel(schema, mended));
    });
  }

  const valid = [
    ["Tensor x, int n=1, *, int k=2", "*args, **kwargs"],
    ["Tensor x, *, int k", "tensor, k, extra=None"],
    ["Tensor x, int[] sizes=[1], int[] strides", "x, sizes, strides"],
    ["Tensor x", "keys, x", ", with_keyset=True"],
  ] as const;
  for (const [schema, parameters, options] of valid) {
    test(`(${parameters}) takes (${schema})`, () => checkFindings(withKernel(schema, parameters, options)));
  }

  test("a Python fake is held against a C++ schema", () =>
    checkFindings(`
      //- ops.cpp
      TORCH_LIBRARY(t, m) { m.def("f(Tensor x, int n) -> Tensor"); }
      //- fakes.py
      import torch
      @torch.library.register_fake("t::f")
      def _(x): pass
      #   ^ error torch/arity-mismatch
    `));

  test("a fake that its guard skips is not judged", () =>
    checkFindings(
      module(`
      torch.library.define("t::f", "(Tensor x) -> ()")
      torch.library.impl("t::f", "CompositeImplicitAutograd", k)
      if not torch._C._dispatch_has_kernel_for_dispatch_key("t::f", "CompositeImplicitAutograd"):
          torch.library.register_fake("t::f", lambda: None)
      `),
    ));

  test("nothing is said behind a decorator, of a bound method's self, or where one of several schemas fits", () =>
    checkFindings(
      module(`
      from elsewhere import adapt
      if torch.version.hip: torch.library.define("t::f", "(Tensor x, int n) -> ()")
      else: torch.library.define("t::f", "(Tensor x) -> ()")
      @torch.library.impl("t::f", "CPU")
      @adapt
      def cpu(): pass
      class Backend:
          def run(self, x): pass
      torch.library.impl("t::f", "CUDA", Backend().run)
      `),
    ));
});
