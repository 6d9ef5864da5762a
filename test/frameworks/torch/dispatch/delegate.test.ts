import assert from "node:assert/strict";
import { delegateOf } from "../../../../server/src/frameworks/torch/dispatch/delegate";
import { gatherOp } from "../../../../server/src/frameworks/torch/model/op";
import { openFixture } from "../../../support/fixture";

const delegatesOf = (op, registry) =>
  gatherOp(op, registry).kernels.flatMap((each) => delegateOf(each, registry) ?? []);

suite("structured delegates", () => {
  test("a built-in op's wrapper leads to its out variant, and a written composite kernel nowhere", async () => {
    const { registry } = await openFixture({});
    const ops = ["sin", "sin_", "add.Tensor", "max.dim", "sin.out", "view_copy", "narrow_copy", "linear"];
    assert.deepEqual(
      ops.map((op) => delegatesOf(`aten::${op}`, registry).join()),
      ["aten::sin.out", "aten::sin.out", "aten::add.out", "aten::max.dim_max", "", "", "", ""],
    );
  });

  test("native_functions.yaml gives them too", async () => {
    const { registry } = await openFixture(`
      //- native_functions.yaml
      - func: twirl(Tensor self) -> Tensor
        structured_delegate: twirl.out
      - func: twirl.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
        structured: True
        dispatch:
          CPU: twirl_out`);
    assert.deepEqual(delegatesOf("aten::twirl", registry), ["aten::twirl.out"]);
  });
});
