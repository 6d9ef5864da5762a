import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";

const CODE = "torch/undefined-op";

suite(CODE, () => {
  const defined = `TORCH_LIBRARY(demo, m) { m.def("resize(Tensor x) -> Tensor", &resize); }`;

  test("is an error where every definition was read, with the nearest name as its fix", async () => {
    const fixture = `
    //- ops.cpp
    ${defined}
    TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("demo::resise", f); }
    //                                 ^^^^^^ error torch/undefined-op
  `;
    await checkFindings(fixture);
    assert.match((await applyFix(fixture, CODE))["ops.cpp"], /impl\("demo::resize", f\)/);
  });

  test("beside an unread definition it is a warning for a typo, else a hint", () =>
    checkFindings(`
    //- ops.cpp
    ${defined}
    TORCH_LIBRARY_FRAGMENT(demo, m) { DEFINE_GENERATED_OPS(); }
    TORCH_LIBRARY_IMPL(demo, CPU, m) {
      m.impl("resise", f);
    //^^^^^^ warning torch/undefined-op
      m.impl("generated", f);
    //^^^^^^ hint torch/undefined-op
    }
  `));

  test("is a warning in the catalog's namespaces, and nothing in unknown ones", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY_IMPL(aten, XLA, m) { m.impl("no_such_op", f); }
    //                                 ^^^^^^ warning torch/undefined-op
    TORCH_LIBRARY_IMPL(vision, XLA, m) { m.impl("nms", f); }
  `));

  test("a test's stand-in does not make a namespace the project's own", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY_IMPL(vision, XLA, m) { m.impl("nms", f); }
    //- test/stub.cpp
    TORCH_LIBRARY(vision, m) { m.def("roi_align(Tensor x) -> Tensor", &f); }
  `));

  test("one folder of PyTorch's own source lacks no op", () =>
    checkFindings(
      `
    //- aten/src/ATen/native/native_functions.yaml
    - func: relu(Tensor self) -> Tensor
    //- backend/ops.cpp
    TORCH_LIBRARY_FRAGMENT(aten, m) { m.def("relu6(Tensor x) -> Tensor"); m.impl("relu", f); }
  `,
      { paths: ["backend"] },
    ));

  test("a block whose namespace the build supplies may define its own names, and no others", () =>
    checkFindings(`
    //- bindings.cpp
    TORCH_LIBRARY_FRAGMENT(TORCH_EXTENSION_NAME, m) { m.def("resized(Tensor x) -> Tensor"); }
    //- ops.cpp
    ${defined}
    TORCH_LIBRARY_IMPL(demo, CPU, m) {
      m.impl("resized", f);
      m.impl("rotate", f);
    //^^^^^^ error torch/undefined-op
    }
  `));

  test("only the overload that the kernel fits is offered", async () => {
    const fixed = await applyFix(
      `
    //- ops.cpp
    at::Tensor shift(const at::Tensor& x, const at::Tensor& by);
    TORCH_LIBRARY(demo, m) {
      m.def("shift.Scalar(Tensor x, Scalar by) -> Tensor");
      m.def("shift.Tensor(Tensor x, Tensor by) -> Tensor");
      m.impl("shift", shift);
    }
  `,
      CODE,
    );
    assert.match(fixed["ops.cpp"], /impl\("shift.Tensor"/);
  });

  const guarded = `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) {
    #ifdef FUSED
      m.def("fused(Tensor x) -> Tensor");
    #endif
      m.impl("fused", f);
    }
  `;

  test("a branch that is off only by assumption still defines", () => checkFindings(guarded));

  test("a definition that is turned off moves out of its #ifdef", async () => {
    const fixed = await applyFix(guarded, CODE, /Move/, { undefines: ["FUSED"] });
    assert.equal(
      fixed["ops.cpp"],
      `TORCH_LIBRARY(demo, m) {\n  m.def("fused(Tensor x) -> Tensor");\n  m.impl("fused", f);\n}\n`,
    );
  });

  test("the ops of named tensors, which 2.7 has, are no fault, but a slip in one is", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY_IMPL(aten, XLA, m) {
      m.impl("softmax.Dimname", by_name);
      m.impl("rename_", rename);
      m.impl("softmax.dimname", by_name);
    //^^^ warning torch/undefined-op
    }
    //- backend.yaml
    backend: Lazy
    supported:
      - sum.dim_DimnameList
    `));

  test("a helper that is given the library and a name may define that op, and another digit is no typo", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY_FRAGMENT(demo, m) {
      m.def("pool2d(Tensor x) -> Tensor");
      m.impl("pool2d", torch::kCPU, pool2d);
      define_from("demo::pool1d", pool1d, m);
      m.impl("pool1d", torch::kCUDA, pool1d);
      m.impl("pool3d", torch::kCPU, pool3d);
    //^^^ hint torch/undefined-op
    }
    `));

  test("in a namespace that the build supplies, only a typo of a name in the same file is reported", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY(TORCH_EXTENSION_NAME, m) {
      m.def("resize(Tensor x) -> Tensor");
      m.impl("reisze", torch::kCPU, resize);
    //^^^ warning torch/undefined-op
      m.impl("resize2", torch::kCPU, resize2);
      m.impl("blur", torch::kCPU, blur);
    }
    //- ops.py
    import torch
    torch.library.define("_C::resize2", "(Tensor x) -> Tensor")
    `));

  test("a function that is handed its library may define the names written in it", () =>
    checkFindings(`
    //- define.cpp
    void define_more(torch::Library& m) { m.def("pool1d(Tensor x) -> Tensor"); }
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("pool2d(Tensor x) -> Tensor", pool2d); define_more(m); }
    TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("pool1d", pool1d); }
    `));

  test("a project's own test that names the op is a guard, and so is suppressing the error", () =>
    checkFindings(`
    //- ops.cpp
    ${defined}
    //- fakes.py
    import contextlib
    import torch
    from elsewhere import has_op, wanted
    def exists(name):
        try:
            getattr(torch.ops.demo, name)
            return True
        except AttributeError:
            return False
    if exists("blur"):
        torch.library.register_fake("demo::blur", fake)
    if has_op("demo::crop"):
        torch.library.register_fake("demo::crop", fake)
    if "flip" in dir(torch.ops.demo):
        torch.library.register_fake("demo::flip", fake)
    with contextlib.suppress(RuntimeError):
        torch.library.register_fake("demo::tilt", fake)
    if not exists("resize"):
        torch.library.define("demo::resize", "(Tensor x) -> Tensor")
    if wanted("fakes"):
        torch.library.register_fake("demo::sharpen", fake)
    #   ^^^ error torch/undefined-op
    `));

  test("a block whose macro comes from a missing header is unread, unless it is the usual _EXPAND", () =>
    checkFindings(`
    //- expanded.cpp
    #include "core/registration.h"
    TORCH_LIBRARY_EXPAND(demo, m) { m.def("blur(Tensor x) -> Tensor"); }
    //- ops.cpp
    TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("blur", blur); }
    TORCH_LIBRARY(other, m) { m.def("resize(Tensor x) -> Tensor", resize); }
    QUIET_TORCH_LIBRARY_FRAGMENT(other, m) { m.def("crop(Tensor x) -> Tensor"); }
    TORCH_LIBRARY_IMPL(other, CPU, m) {
      m.impl("crop", crop);
    //^^^ hint torch/undefined-op
    }
    `));

  test("another package's function that is given the Library may define ops with it", () =>
    checkFindings(`
    //- ops.py
    import torch
    from engine.utils import register_op
    lib = torch.library.Library("demo", "FRAGMENT")
    lib.define("resize(Tensor x) -> Tensor")
    register_op(name="blur", kernel=blur, library=lib)
    torch.library.register_fake("demo::blur", fake)
    #^^^ hint torch/undefined-op
    `));

  test("a near name is a warning even where that op has its own kernel", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY(demo, m) {
      m.def("shrink(Tensor x) -> Tensor");
      m.def(generated());
      m.impl("shrink", torch::kCPU, shrink);
      m.impl("shrink_", torch::kCPU, shrink_);
    //^^^ warning torch/undefined-op
    }
    `));
});
