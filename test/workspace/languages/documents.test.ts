import assert from "node:assert/strict";
import { gatherOp } from "../../../server/src/frameworks/torch/model/op";
import { openFixture } from "../../support/fixture";

suite("languages", () => {
  test("one op joins its C++, YAML and Python registrations, in load order", async () => {
    const { registry, root } = await openFixture(`
      //- backend/autocast.cpp
      TORCH_LIBRARY_IMPL(aten, AutocastXLA, m) { m.impl("mm", cast_mm); }
      //- backend/xla_native_functions.yaml
      backend: XLA
      cpp_namespace: backend
      supported:
        - mm
      //- a_package/autograd.py
      import torch
      lib = torch.library.Library("aten", "IMPL")
      lib.impl("mm", lambda a, b: a, "AutogradXLA")`);
    const written = gatherOp("aten::mm", registry).kernels.filter(({ scope }) => scope.role !== "catalog");
    assert.deepEqual(
      written.map(({ key, span }) => [key, span.file.slice(root.length + 1)]),
      [
        ["AutocastXLA", "backend/autocast.cpp"],
        ["XLA", "backend/xla_native_functions.yaml"],
        ["AutogradXLA", "a_package/autograd.py"],
      ],
    );
  });
});
