import assert from "node:assert/strict";
import { checkFindings } from "../../../support/fixture";
import { cc, kernel, read } from "../support";

suite("reading TensorFlow's C API", () => {
  test("a builder that is filled in and registered in one run is read", async () => {
    const { ops, kernels } = await read(
      cc(`
      void TF_InitKernel() {
        TF_OpDefinitionBuilder* op = TF_NewOpDefinitionBuilder("Scale");
        TF_OpDefinitionBuilderAddInput(op, "x: T");
        TF_OpDefinitionBuilderAddAttr(op, "T: type");
        TF_OpDefinitionBuilderSetIsStateful(op, true);
        TF_RegisterOpDefinition(op, status);
        auto* builder = TF_NewKernelBuilder("Scale", "NPU", nullptr, &Compute, nullptr);
        TF_KernelBuilder_TypeConstraint(builder, "T", TF_FLOAT, status);
        TF_KernelBuilder_HostMemory(builder, "x");
        TF_RegisterKernelBuilder("ScaleOp", builder, status);
      }`),
    );
    assert.deepEqual(ops[0].definition.opDef, {
      name: "Scale",
      inputArg: [{ name: "x", typeAttr: "T" }],
      attr: [{ name: "T", type: "type" }],
      isStateful: true,
    });
    assert.deepEqual(kernels, [
      {
        op: "Scale",
        device: "NPU",
        constraints: { T: ["DT_FLOAT"] },
        hostMemory: ["x"],
        label: "",
        priority: 0,
        class: "ScaleOp",
      },
    ]);
  });

  test("one that a loop fills in is unread, and its op still counts as defined", async () => {
    const fixture = cc(`
      void Register() {
        auto* op = TF_NewOpDefinitionBuilder("Scale");
        for (auto spec : specs) TF_OpDefinitionBuilderAddAttr(op, spec);
        TF_RegisterOpDefinition(op, status);
      }
      ${kernel('.TypeConstraint<float>("T")')}`);
    assert.deepEqual((await read(fixture)).unread, ["its C API builder is filled in at run time"]);
    await checkFindings(fixture);
  });
});
