import assert from "node:assert/strict";
import { checkFindings, openFixture } from "../../../support/fixture";
import { cc, kernel, plain, read, SCALE, tensorflow } from "../support";

suite("reading TensorFlow's C API", () => {
  test("a type that the C API refuses leaves the kernel without that constraint, so a call ties", async () => {
    const registering = (type) => `
        TF_KernelBuilder* ${type}_builder = TF_NewKernelBuilder("Scale", "CPU", nullptr, &Pass, nullptr);
        TF_KernelBuilder_TypeConstraint(${type}_builder, "T", TF_${type}, status);
        TF_RegisterKernelBuilder("Pass${type}", ${type}_builder, status);`;
    const verdictBeside = async (type) => {
      const { registry } = await openFixture({
        "a.cc": `${SCALE} void Setup() { ${["FLOAT", type].map(registering).join("")} }`,
      });
      return plain(tensorflow.resolve("Scale", { attrs: { T: "float" } }, registry).sections[0].notes[0]);
    };
    for (const type of ["FLOAT8_E5M2", "FLOAT8_E4M3FN", "INT4"])
      assert.match(await verdictBeside(type), /2 kernels tie/);
    for (const type of ["UINT64", "QINT16", "VARIANT"]) assert.match(await verdictBeside(type), /PassFLOAT runs/);
  });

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

  test("a function that is given the builder is followed", async () => {
    const { ops, unread } = await read(
      cc(`
      void AddSpecs(TF_OpDefinitionBuilder* b) { TF_OpDefinitionBuilderAddInput(b, "x: float"); }
      void Register() {
        auto* op = TF_NewOpDefinitionBuilder("Scale");
        AddSpecs(op);
        TF_RegisterOpDefinition(op, status);
      }`),
    );
    assert.deepEqual([ops[0].definition.opDef.inputArg, unread], [[{ name: "x", type: "DT_FLOAT" }], []]);
  });

  test("a plug-in that passes its kernels on at run time may not clash with TensorFlow's, but does with itself", () =>
    checkFindings(
      cc(`
      void Record::Submit(const char* device) { auto* b = TF_NewKernelBuilder(op_.c_str(), device, f, g, h); }
      ${kernel("", "Own", "Const")}
      //^^^ hint tf/duplicate-kernel
      ${kernel("", "Again", "Const")}
      //^^^ error tf/duplicate-kernel
      void IfAbsent() {
        auto* op = TF_NewOpDefinitionBuilder("Relu");
        //         ^^^ hint tf/shadowed-op
        TF_RegisterOpDefinition(op, status);
      }`),
    ));
});
