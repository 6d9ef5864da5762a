import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/overridden-kernel";

suite(CODE, () => {
  const twice = `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("scale(Tensor x) -> Tensor"); }
    TORCH_LIBRARY_IMPL(demo, CPU, m) {
      m.impl("scale", slow);
      m.impl("scale", fast);
    //^^^^^^^^^^^^^^^^^^^^^ warning torch/overridden-kernel
    }
  `;

  test("a second CPU kernel replaces the first", async () => {
    const [finding] = await checkFindings(twice);
    assert.match(finding.message, /fast replaces slow/);
  });

  test("either kernel can be removed", async () => {
    assert.match((await applyFix(twice, CODE, /later/))["ops.cpp"], /\{\n {2}m.impl\("scale", slow\);\n\}/);
    assert.match((await applyFix(twice, CODE, /earlier/))["ops.cpp"], /\{\n {2}m.impl\("scale", fast\);\n\}/);
  });

  test("between two files the linker decides", async () => {
    const [finding] = await checkFindings(`
    //- a.cpp
    TORCH_LIBRARY_IMPL(other, CPU, m) { m.impl("f", one); }
    //- b.cpp
    TORCH_LIBRARY_FRAGMENT(other, m) { m.impl("f", torch::kCPU, two); }
    //                                 ^^^^^^ warning torch/overridden-kernel
  `);
    assert.match(finding.message, /Either one or two .* linking/);
  });

  test("a built-in kernel counts", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY_IMPL(aten, CPU, m) { m.impl("add.Tensor", mine); }
    //                                 ^^^^^^ warning torch/overridden-kernel
    TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("add.Tensor", mine); }
  `));

  test("a macro use that registers more is not deleted", async () => {
    const [finding] = await checkFindings(`
    //- ops.cpp
    #define BOTH(name) m.impl(name, at::kCPU, f); m.impl(name, at::kCUDA, f)
    #define TWO(a, b) m.impl(a, at::kCPU, f); m.impl(b, at::kCPU, f)
    TORCH_LIBRARY_FRAGMENT(other, m) {
      BOTH("f");
      TWO("f", "g");
    //^^^ warning torch/overridden-kernel
    }
  `);
    assert.deepEqual(
      finding.fixes().flatMap((fix) => fix.edits),
      [],
    );
  });

  test("allow_override makes it deliberate, or an error over a Python kernel", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY_IMPL(other, CUDA, m) { m.impl("f", native); }
    //- ops.py
    import torch
    lib = torch.library.Library("other", "IMPL")
    lib.impl("f", first, "CPU")
    lib.impl("f", second, "CPU", allow_override=True)
    #^^^^^^^ info torch/overridden-kernel
    lib.impl("f", third, "CPU", allow_override=False)
    #^^^^^^^ error torch/overridden-kernel
    lib.impl("f", fourth, "CUDA", allow_override=False)
    #^^^^^^^ warning torch/overridden-kernel
  `));

  test("two files for one backend are for different builds, but C++ collides with either", () =>
    checkFindings(`
    //- new/backend.yaml
    backend: XLA
    supported: [relu, tanh]
    //- old/backend.yaml
    backend: XLA
    supported: [relu]
    //- tanh.cpp
    TORCH_LIBRARY_IMPL(aten, XLA, m) {
      m.impl("tanh", fast);
    //^^^ warning torch/overridden-kernel
    }
    `));

  test("a project's own copy of the block macro loads like the real one", () =>
    checkFindings(`
    //- quiet.h
    #define QUIET_IMPL(ns, key, m) \\
      static void C10_CONCATENATE(fill_, __LINE__)(torch::Library&); \\
      static const torch::detail::TorchLibraryInit C10_CONCATENATE(init_, __LINE__)( \\
          torch::Library::IMPL, &C10_CONCATENATE(fill_, __LINE__), #ns, \\
          std::make_optional(c10::DispatchKey::key), __FILE__, __LINE__); \\
      void C10_CONCATENATE(fill_, __LINE__)(torch::Library& m)
    //- a.cpp
    TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); m.impl("f", torch::kCPU, slow); }
    //- b.cpp
    #include "quiet.h"
    QUIET_IMPL(demo, CUDA, lib) { lib.impl("f", fast); }
    QUIET_IMPL(demo, CPU, lib) {
      lib.impl("f", fast);
    //^^^ warning torch/overridden-kernel
    }
    `));

  test("a key may be the name of an enumerator", () =>
    checkFindings(`
    //- ops.py
    import torch
    lib = torch.library.Library("demo", "DEF")
    lib.define("f(Tensor x) -> Tensor")
    lib.impl("f", slow, torch._C.DispatchKey.CPU.name)
    lib.impl("f", fast, "CPU")
    #^^^ warning torch/overridden-kernel
    `));

  test("a .hip file is built in place of a .cu file, but not of a .cpp one", () =>
    checkFindings(`
    //- a.cu
    TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl("f", on_nvidia); }
    //- b.hip
    TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl("f", on_amd); m.impl("g", on_amd); }
    //- c.cpp
    TORCH_LIBRARY_IMPL(demo, CUDA, m) {
      m.impl("g", on_either);
    //^^^ warning torch/overridden-kernel
    }
    `));
});
