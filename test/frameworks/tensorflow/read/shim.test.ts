import assert from "node:assert/strict";
import { checkFindings } from "../../../support/fixture";
import { read } from "../support";

const header = (inputs: string) => `
template <shim::Runtime Rt, typename T>
class FoldOp : public shim::OpKernelShim<FoldOp, Rt, T> {
 public:
  static constexpr char kOpName[] = "Demo>Fold";
  static const char* OpName() { return kOpName; }
  static std::vector<std::string> Attrs() { return {"T: {float}"}; }
  static std::vector<std::string> Inputs();
  static std::vector<std::string> Outputs() { return {}; }
};
template <shim::Runtime Rt, typename T>
std::vector<std::string> FoldOp<Rt, T>::Inputs() { ${inputs} }
template <typename T>
class FoldKernel : public tflite::shim::TfOpKernel<FoldOp, T> {};`;

const SOURCE = `#include "fold.h"
using AnyFold = FoldKernel<float>;
REGISTER_TF_OP_SHIM(AnyFold);
REGISTER_KERNEL_BUILDER(Name(AnyFold::OpName()).Device(DEVICE_CPU).TypeConstraint<float>("T"), AnyFold);`;

suite("reading ops that are shared with TensorFlow Lite", () => {
  test("the name and specs come from the class behind the kernel", async () => {
    const { ops, kernels, unread } = await read({ "fold.h": header('return {"x: T"};'), "fold.cc": SOURCE });
    assert.deepEqual(ops[0].definition.opDef.inputArg, [{ name: "x", typeAttr: "T" }]);
    assert.deepEqual([kernels.map(({ op }) => op), unread], [["Demo>Fold"], []]);
  });

  test("an op whose specs are computed still counts as defined", async () => {
    const files = { "fold.h": header("auto all = Make(); return all;"), "fold.cc": SOURCE };
    assert.deepEqual((await read(files)).unread, ["its class's Inputs() is not known without a build"]);
    await checkFindings({ ...files, "m.pbtxt": 'node { op: "Demo>Fold" }' });
  });

  test("one whose class is not found may be any op", () =>
    checkFindings({ "a.cc": "REGISTER_TF_OP_SHIM(Elsewhere);", "m.pbtxt": 'node { op: "Demo>Fold" }' }));
});
