import assert from "node:assert/strict";
import { gatherOp } from "../../../../server/src/frameworks/torch/model/op";
import { openFixture } from "../../../support/fixture";

async function gather(fixture, name = "demo::f") {
  return gatherOp(name, (await openFixture(fixture)).registry);
}

const at = (key, kernels) => kernels.filter((kernel) => kernel.key === key).map(({ kernel }) => kernel);

suite("gathering a PyTorch op", () => {
  test("the catalog comes first, then C++, then Python", async () => {
    const op = await gather(
      `
      //- a.py
      import torch
      lib = torch.library.Library("aten", "IMPL")
      lib.impl("relu", from_python, "CPU")
      //- z.cpp
      TORCH_LIBRARY_IMPL(aten, CPU, m) { m.impl("relu", from_cpp); }`,
      "aten::relu",
    );
    assert.deepEqual(at("CPU", op.kernels), ["relu", "from_cpp", "from_python"]);
  });

  test("a guarded kernel is skipped only where its key is taken", async () => {
    const op = await gather(`
      //- ops.cpp
      TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); }
      TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("f", native); }
      //- ops.py
      import torch
      lib = torch.library.Library("demo", "IMPL")
      for key in ("CPU", "CUDA"):
          if not torch._C._dispatch_has_kernel_for_dispatch_key("demo::f", key):
              lib.impl("f", spare, key)`);
    assert.deepEqual(
      [at("CPU", op.kernels), at("CUDA", op.kernels), at("CPU", op.skipped)],
      [["native"], ["spare"], ["spare"]],
    );
  });

  test("a fake fills a custom_op's slot", async () => {
    const op = await gather(`
      //- ops.py
      import torch
      @torch.library.custom_op("demo::f", mutates_args=())
      def f(x: torch.Tensor) -> torch.Tensor: ...
      @torch.library.register_fake("demo::f")
      def shape(x): ...`);
    assert.deepEqual(at("Meta", op.kernels), ["shape"]);
  });

  test("a second custom_op replaces the first with all its kernels", async () => {
    const op = await gather(`
      //- ops.py
      import torch
      @torch.library.custom_op("demo::f", mutates_args=(), device_types="cuda")
      def old(x: torch.Tensor) -> torch.Tensor: ...
      @torch.library.custom_op("demo::f", mutates_args=(), device_types="cpu")
      def new(y: torch.Tensor) -> torch.Tensor: ...`);
    assert.deepEqual(
      op.definitions.map(({ schema }) => schema),
      ["demo::f(Tensor y) -> Tensor"],
    );
    assert.deepEqual([at("CUDA", op.kernels), at("CPU", op.kernels)], [[], ["new"]]);
  });

  test("a copy of native_functions.yaml stands in for the catalog's entry", async () => {
    const op = await gather(
      `
      //- native_functions.yaml
      - func: relu(Tensor self) -> Tensor
        dispatch:
          CPU: my_relu`,
      "aten::relu",
    );
    assert.deepEqual(
      [op.definitions.length, at("CPU", op.kernels), at("Autograd", op.kernels).length],
      [1, ["my_relu"], 1],
    );
  });
});
