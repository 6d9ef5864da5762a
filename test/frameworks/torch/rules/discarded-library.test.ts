import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

function setup(last: string, namespace = '"t"') {
  const body = [`lib = Library(${namespace}, "IMPL")`, '@impl(lib, "f", "CPU")', "def f(x): return x.clone()", last];
  return { "ops.py": `from torch.library import Library, impl\ndef setup(name):\n  ${body.join("\n  ")}\n` };
}

suite("torch/discarded-library", () => {
  test("the Library moves to module level", async () => {
    const fixed = await applyFix(setup('print("done")'), "torch/discarded-library");
    assert.match(fixed["ops.py"], /impl\nlib = Library\("t", "IMPL"\)\n\n\ndef setup\(name\):\n {2}@impl/);
  });

  test("one that depends on the function is kept in a list", async () => {
    const fixed = await applyFix(setup("return True", "name"), "torch/discarded-library");
    assert.match(fixed["ops.py"], /_libraries = \[\]\n[^]*"IMPL"\)\n {2}_libraries.append\(lib\)\n/);
  });

  const kept = ["return lib", "KEPT.append(lib)", "setup.lib = lib", "more(lib=lib)", "lib._destroy()", "global lib"];
  for (const last of [...kept, "return lambda: lib", "torch.ops.t.f(x)", "run_model()", "yield"]) {
    test(`nothing is said before ${last}`, () => checkFindings(setup(last)));
  }

  test("registering more afterwards is no use of the ops", () =>
    checkFindings(`
    //- ops.py
    import torch
    def register():
        lib = torch.library.Library("demo", "FRAGMENT")
    #   ^^^ warning torch/discarded-library
        lib.define("f(Tensor x) -> Tensor")
        lib.impl("f", kernel, "CPU")
        torch.library.register_fake("demo::f", fake)
    `));

  test("a temporary is given a variable", async () => {
    const source = 'from torch.library import Library\nLibrary("aten", "IMPL").impl("abs", f, "XLA")\n';
    const fixed = await applyFix({ "ops.py": source }, "torch/discarded-library");
    assert.match(fixed["ops.py"], /\n_library = Library\("aten", "IMPL"\)\n_library.impl\("abs"/);
  });
});
