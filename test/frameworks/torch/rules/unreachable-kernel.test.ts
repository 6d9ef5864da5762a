import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../../support/fixture";

const CODE = "torch/unreachable-kernel";

suite(CODE, () => {
  const withBlock = (statements) => `
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("size(int n) -> int"); m.def("f(Tensor x) -> int"); }
    TORCH_LIBRARY_IMPL(demo, CPU, m) {
      ${statements}
    }
  `;

  test("the kernel moves to a block of its own", async () => {
    const fixed = await applyFix(withBlock(`m.impl("size", size); m.impl("f", f);`), CODE);
    assert.match(
      fixed["ops.cpp"],
      /m.impl\("f", f\);\n\}\n\nTORCH_LIBRARY_IMPL\(demo, CompositeExplicitAutograd, m\) \{\n {2}m.impl\("size", size\);\n\}\n$/,
    );
  });

  test("a block that holds nothing else changes its key", async () => {
    const fixed = await applyFix(withBlock(`m.impl("size", size);`), CODE);
    assert.doesNotMatch(fixed["ops.cpp"], /CPU/);
  });

  test("a kernel that may use a local variable is not moved", async () => {
    const { workspace } = await openFixture(withBlock(`auto g = pick(); m.impl("size", g); m.impl("f", f);`));
    assert.deepEqual(
      workspace.findings().map((finding) => [finding.code, finding.fixes()]),
      [[CODE, []]],
    );
  });

  test("BackendSelect, or an optional tensor, makes it reachable", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY(demo, m) { m.def("make(int n) -> Tensor"); m.def("maybe(Tensor? x) -> int"); }
    TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("make", make); m.impl("maybe", maybe); }
    TORCH_LIBRARY_IMPL(demo, BackendSelect, m) { m.impl("make", select); }
  `));

  test("holds in a namespace that the build supplies, unless the name has a kernel in another", () =>
    checkFindings(`
    //- ops.cpp
    TORCH_LIBRARY(TORCH_EXTENSION_NAME, m) {
      m.def("cores(int device) -> int");
      m.impl("cores", torch::kCUDA, cores);
    //^^^ error torch/unreachable-kernel
      m.def("clock(int device) -> int");
      m.impl("clock", torch::kCUDA, clock);
    }
    TORCH_LIBRARY_IMPL(_C, BackendSelect, m) { m.impl("clock", choose); }
    `));
});
