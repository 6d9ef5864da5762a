import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../../support/fixture";

const CODE = "torch/unknown-dispatch-key";

suite(CODE, () => {
  const keyed = (key, macro = "TORCH_LIBRARY_IMPL") => `
    //- ops.cpp
    ${macro}(other, ${key}, m) { m.impl("f", f); }
  `;

  for (const [written, meant] of Object.entries({
    cuda: "CUDA",
    NPU: "PrivateUse1",
    AutogradNPU: "AutogradPrivateUse1",
    Math: "CompositeImplicitAutograd",
    Autogard: "Autograd",
  })) {
    test(`${written} becomes ${meant}`, async () => {
      assert.match((await applyFix(keyed(written), CODE))["ops.cpp"], new RegExp(`other, ${meant}, m`));
    });
  }

  test("C++ has synonyms that a stable block, which parses a string, lacks", async () => {
    await checkFindings(keyed("DefaultBackend"));
    assert.match(
      (await applyFix(keyed("DefaultBackend", "STABLE_TORCH_LIBRARY_IMPL"), CODE))["ops.cpp"],
      /CompositeExplicitAutograd/,
    );
  });

  test("a custom op takes device types, and no keys", async () => {
    const fixed = await applyFix(
      `
    //- ops.py
    import torch
    @torch.library.custom_op("demo::f", mutates_args=(), device_types="CUDA")
    def f(x: torch.Tensor) -> torch.Tensor: ...
  `,
      CODE,
    );
    assert.match(fixed["ops.py"], /device_types="cuda"/);
  });

  test("what may be a macro from a missing header is unread", async () => {
    const { workspace } = await openFixture(keyed("BACKEND_KEY"));
    assert.deepEqual([workspace.findings().length, workspace.unread().length], [0, 1]);
  });
});
