import assert from "node:assert/strict";
import { onnx } from "../../../../server/src/frameworks/onnx";
import { openFixture } from "../../../support/fixture";

async function labels(line) {
  const { cursor, registry } = await openFixture(`
    //- native_functions.yaml
    - func: demo::scale.twice(Tensor x) -> Tensor
    //- a.py
    at_11 = functools.partial(registration.onnx_symbolic, opset=11)
    ${line}
  `);
  return onnx.complete(cursor, registry)?.items.map(({ label }) => label);
}

suite("completing a symbolic's name", () => {
  test("names have a domain and no overload", async () => {
    assert.deepEqual(await labels(`torch.onnx.register_custom_op_symbolic("demo::s$0`), ["demo::scale"]);
    assert.ok((await labels(`@at_11('$0')`)).includes("prim::Loop"));
  });

  test("the short form for aten stays short", async () => {
    assert.ok((await labels(`register_custom_op_symbolic(symbolic_name="::re$0", f, 9)`)).includes("::relu"));
  });

  test("other strings get nothing", async () => {
    assert.equal(await labels(`print("demo::$0`), undefined);
    assert.equal(await labels(`register_custom_op_symbolic("demo::scale", make("$0`), undefined);
  });
});
