import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/no-kernel";

suite(CODE, () => {
  const guarded = `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) {
      m.def("fused(Tensor x) -> Tensor");
    //^^^^^ hint torch/no-kernel
    }
    TORCH_LIBRARY_IMPL(demo, CPU, m) {
    #ifdef FUSED
      m.impl("fused", f);
    #endif
    }
  `;

  test("a kernel that the macros leave out is none", () => checkFindings(guarded));

  test("the definition goes under its kernel's guard", async () => {
    const fixed = await applyFix(guarded, CODE, /under/, { undefines: ["FUSED"] });
    assert.match(fixed["ops.cpp"], /\{\n#ifdef FUSED\n {2}m.def\(.*\n#endif\n\}/);
  });

  test("a kernel is added", async () => {
    const fixed = await applyFix(
      `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); }
  `,
      CODE,
      /Add/,
    );
    assert.match(fixed["ops.cpp"], /m.impl\("f", &f_cpu\)/);
  });

  test("is not claimed beside a kernel that was not read", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); }
    TORCH_LIBRARY_IMPL(demo, CPU, m) { register_all(m); }
  `));

  test("an op that Python defines gets its kernel in Python", async () => {
    const fixture = `
    //- ops.py
    import torch
    lib = torch.library.Library("demo", "DEF")
    lib.define("scale(Tensor x, float by=2.0) -> Tensor")
    `;
    const changed = await applyFix(fixture, CODE, /Add a CPU kernel/);
    assert.match(changed["ops.py"], /"CPU"\)\ndef _scale_cpu\(x.*by.*2\.0/i);
  });
});
