import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/fake-on-composite";

suite(CODE, () => {
  const broken = `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) {
      m.def("f(Tensor x) -> Tensor", &f);
    }
    //- ops.py
    import torch
    torch.library.register_fake("demo::f", lambda x: x)
    #^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/fake-on-composite
  `;

  test("a function given to def is a composite kernel", () => checkFindings(broken));

  test("the def is split from its kernel", async () => {
    assert.equal(
      (await applyFix(broken, CODE, /Split/))["ops.cpp"],
      `TORCH_LIBRARY(demo, m) {
  m.def("f(Tensor x) -> Tensor");
  m.impl("f", c10::DispatchKey::CompositeExplicitAutograd, &f);
}
`,
    );
  });

  test("the other order, and a Meta kernel from C++, are accepted", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor", &f); m.impl("f", at::kMeta, f); m.def("g(Tensor x) -> Tensor"); }
    //- ops.py
    import torch
    lib = torch.library.Library("demo", "IMPL")
    torch.library.register_fake("demo::g", lambda x: x)
    lib.impl("g", lambda x: x)
  `));
});
