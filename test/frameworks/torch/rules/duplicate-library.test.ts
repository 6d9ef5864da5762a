import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/duplicate-library";

suite(CODE, () => {
  const twice = `
    //- a.cpp
    TORCH_LIBRARY(demo, m) {}
    TORCH_LIBRARY_FRAGMENT(demo, m) {}
    //- b.cpp
    STABLE_TORCH_LIBRARY(demo, m) {}
    //^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/duplicate-library
  `;

  test("a stable block claims the same namespaces as a plain one", () => checkFindings(twice));

  test("the later block becomes a fragment", async () => {
    assert.deepEqual(await applyFix(twice, CODE), { "b.cpp": "STABLE_TORCH_LIBRARY_FRAGMENT(demo, m) {}\n" });
  });

  test("aten is taken, and a wrapper's use is rewritten rather than its macro", async () => {
    const fixed = await applyFix(
      `
    //- a.cpp
    #define OPEN(name, m) TORCH_LIBRARY(name, m)
    OPEN(aten, lib) {}
  `,
      CODE,
    );
    assert.equal(
      fixed["a.cpp"],
      "#define OPEN(name, m) TORCH_LIBRARY(name, m)\nTORCH_LIBRARY_FRAGMENT(aten, lib) {}\n",
    );
  });

  test("two files are never matched on a namespace that the build supplies", () =>
    checkFindings(`
    //- a.cpp
    TORCH_LIBRARY(TORCH_EXTENSION_NAME, m) { m.def("f(Tensor x) -> Tensor", &f); }
    //- b.cpp
    TORCH_LIBRARY(TORCH_EXTENSION_NAME, m) { m.def("f(Tensor x) -> Tensor", &f); m.impl("g", &g); }
  `));

  test("a refusal that is caught is no fault", () =>
    checkFindings(`
    //- ops.py
    from torch.library import Library
    try:
        lib = Library("aten", "DEF")
    except RuntimeError:
        lib = Library("aten", "FRAGMENT")
    `));

  test("modules that their package imports in different arms never load together", () =>
    checkFindings(`
    //- pkg/__init__.py
    import torch
    from . import core
    if torch.version.hip:
        from . import rocm
    else:
        from .cuda import ops
        from . import extra
    //- pkg/core.py
    //- pkg/rocm.py
    import torch
    lib = torch.library.Library("demo", "DEF")
    //- pkg/cuda/__init__.py
    //- pkg/cuda/ops.py
    import torch
    lib = torch.library.Library("demo", "DEF")
    other = torch.library.Library("other", "DEF")
    //- pkg/extra.py
    import torch
    other = torch.library.Library("other", "DEF")
    #       ^^^ error torch/duplicate-library
    `));

  test("two scripts are two processes, unless one imports the other", () =>
    checkFindings(`
    //- first.py
    import torch
    lib = torch.library.Library("demo", "DEF")
    if __name__ == "__main__": run()
    //- second.py
    import torch
    lib = torch.library.Library("demo", "DEF")
    other = torch.library.Library("other", "DEF")
    if __name__ == "__main__": run()
    //- third.py
    import torch, second
    other = torch.library.Library("other", "DEF")
    #       ^^^ error torch/duplicate-library
    if __name__ == "__main__": run()
    `));
});
