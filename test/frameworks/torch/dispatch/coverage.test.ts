import assert from "node:assert/strict";
import { torchCatalog } from "../../../../server/src/frameworks/torch/model/catalog";
import { coverage } from "../../../../server/src/frameworks/torch/dispatch/coverage";
import { openFixture } from "../../../support/fixture";

async function matrixOf(fixture) {
  const { registry } = await openFixture(fixture);
  const rows = new Map(coverage(registry).map((row) => [row.op, row]));
  const states = (op) => Object.entries(rows.get(op).cells).map(([key, { state }]) => `${key} ${state}`);
  return { registry, rows, states };
}

suite("PyTorch coverage", () => {
  test("a cell is own, inherited or none, and names the configurations that have it", async () => {
    const { rows, states } = await matrixOf(`
      //- ops.cpp
      TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); m.def("g(Tensor x) -> Tensor", g); }
      TORCH_LIBRARY_IMPL(demo, XPU, m) { m.impl("g", g_xpu); }
      #ifdef USE_CUDA
      TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl("f", f_cuda); }
      #endif`);
    assert.deepEqual([...rows.keys()], ["demo::f", "demo::g"]);
    assert.deepEqual(states("demo::f"), ["CPU none", "CUDA own", "Meta none", "XPU none"]);
    assert.deepEqual(states("demo::g"), ["CPU inherited", "CUDA inherited", "Meta inherited", "XPU own"]);
    assert.deepEqual(rows.get("demo::f").cells.CUDA.only, ["cuda"]);
  });

  test("a backend's port is measured against all of aten", async () => {
    const { registry, rows } = await matrixOf(`
      //- xla_native_functions.yaml
      backend: XLA
      cpp_namespace: torch_xla
      supported:
        - mm
      autograd:
        - max_pool2d`);
    assert.equal(rows.size, registry.catalog(torchCatalog).opsIn("aten").length);
    const ops = ["mm", "mm.out", "max_pool2d", "matmul", "bmm"];
    assert.deepEqual(
      ops.map((op) => rows.get(`aten::${op}`).cells.XLA.state),
      ["own", "own", "own", "inherited", "none"],
    );
  });

  test("overriding one built-in kernel is no port, and a device outside the build is unknown", async () => {
    const { rows, states } = await matrixOf(`
      //- ops.cpp
      TORCH_LIBRARY_IMPL(aten, CPU, m) { m.impl("bmm", mine); }
      TORCH_LIBRARY_IMPL(demo, XLA, m) { m.impl("f", f); }`);
    assert.equal(rows.size, 2);
    assert.deepEqual(states("aten::bmm"), ["CPU own", "CUDA own", "Meta own", "XLA unknown"]);
  });
});
