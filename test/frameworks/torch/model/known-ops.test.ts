import assert from "node:assert/strict";
import { lookUp } from "../../../../server/src/frameworks/torch/model/known-ops";
import { openFixture } from "../../../support/fixture";

suite("looking up a typed PyTorch op", () => {
  let find;
  suiteSetup(async () => {
    const { registry } = await openFixture(`
      //- ops.cpp
      TORCH_LIBRARY(demo, m) {
        m.def("scale(Tensor x) -> Tensor");
        m.def("scale.out(Tensor x, *, Tensor(a!) out) -> Tensor(a!)");
        m.def("scale_(Tensor(a!) x) -> ()");
      }
      TORCH_LIBRARY_IMPL(vision, CPU, m) { m.impl("nms", nms); }`);
    find = (name) => lookUp(name, registry);
  });

  test("a name without an overload means all of them, however it is spelled", () => {
    for (const name of ["demo::scale", "demo.scale", "torch.ops.demo.scale", "scale"]) {
      assert.deepEqual(find(name), ["demo::scale", "demo::scale.out"], name);
    }
  });

  test("an overload means itself", () => {
    assert.deepEqual(find("demo::scale.default"), ["demo::scale"]);
    assert.deepEqual(find("scale.out"), ["demo::scale.out"]);
    assert.deepEqual(find("demo::scale.o"), []);
  });

  test("built-in ops and ops with only a kernel are found", () => {
    assert.deepEqual(find("add.Tensor"), ["aten::add.Tensor"]);
    assert.deepEqual(find("vision::nms"), ["vision::nms"]);
    assert.deepEqual(find("MatMul"), []);
  });
});
