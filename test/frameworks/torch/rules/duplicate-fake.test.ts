import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/duplicate-fake";

suite(CODE, () => {
  const overMeta = `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); m.impl("f", at::kMeta, f_meta); }
    //- ops.py
    import torch
    torch.library.register_fake("demo::f", lambda x: x)
    #^^^^^^^^^^^^^^^^^^^^^^^^^^ warning torch/duplicate-fake
  `;

  test("is reported instead of an overridden kernel", () => checkFindings(overMeta));

  test("the Meta kernel can be removed", async () => {
    assert.doesNotMatch((await applyFix(overMeta, CODE, /f_meta/))["ops.cpp"], /f_meta/);
  });

  test("a custom op's first fake fills its slot", () =>
    checkFindings(`
    //- ops.py
    import torch
    @torch.library.custom_op("demo::f", mutates_args=())
    def f(x: torch.Tensor) -> torch.Tensor: ...
    f.register_fake(lambda x: x)
    f.register_fake(lambda x: x)
    #^^^^^^^^^^^^^^ warning torch/duplicate-fake
  `));

  test("a module that only imports the op, and not PyTorch, is read too", () =>
    checkFindings(`
    //- ops.py
    import torch
    @torch.library.custom_op("demo::f", mutates_args=())
    def f(x: torch.Tensor) -> torch.Tensor: ...
    f.register_fake(rough)
    //- fakes.py
    from ops import f
    f.register_fake(exact)
    #^^^ warning torch/duplicate-fake
    `));
});
