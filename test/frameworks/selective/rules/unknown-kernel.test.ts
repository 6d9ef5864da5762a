import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { findingsOf, taper } from "../support";

suite("ops-list/unknown-kernel", () => {
  test("spaces do not count, and another op's class does", () =>
    checkFindings(`
      //- a.ops_list
      [["Softmax", "SoftmaxOp< CPUDevice,float >"],
       ["Softmax", "ConstantOp"]]
      #            ^^^^^^^^^^^^ warning ops-list/unknown-kernel
    `));

  test("another release's spelling of a type changes to this one's", async () => {
    const list = (type) => ({ "a.ops_list": `[["BiasAdd", "BiasOp<CPUDevice, ${type}>"]]` });
    assert.deepEqual(await applyFix(list("int32"), "ops-list/unknown-kernel"), list("::tensorflow::int32"));
    assert.deepEqual(await applyFix(list("::tensorflow::int64"), "ops-list/unknown-kernel"), list("::int64_t"));
  });

  test("a GPU class is unknown to a CPU catalog, not wrong", async () => {
    assert.deepEqual(await findingsOf({ "a.ops_list": '[["BiasAdd", "BiasOp<GPUDevice, float>"]]' }), []);
  });

  test("a class that only one configuration has is known", async () => {
    const source = taper("#if GOOGLE_CUDA\nREGISTER(double);\n#endif");
    assert.deepEqual(await findingsOf({ "op.cc": source, "a.ops_list": '[["Taper", "TaperOp<double>"]]' }), []);
  });

  test("an op with no kernel gets none", async () => {
    const changed = await applyFix(
      { "op.cc": taper(""), "a.ops_list": '[["Taper", "Old"]]' },
      "ops-list/unknown-kernel",
    );
    assert.deepEqual(changed, { "a.ops_list": '[["Taper", ""]]' });
  });
});
