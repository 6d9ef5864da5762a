import assert from "node:assert/strict";
import { openFixture } from "../../../support/fixture";
import { cc, kernel, plain, rowsOf, SCALE, tensorflow } from "../support";

async function describe(fixture, op = "Scale", detail = "brief") {
  return tensorflow.describe(op, detail, (await openFixture(fixture)).registry);
}

const FAMILY = cc(`
  ${SCALE}
  #define CPU(T) ${kernel('.TypeConstraint<T>("T")', "ScaleOp<CPUDevice, T>")}
  TF_CALL_FLOAT_TYPES(CPU);
  #if GOOGLE_CUDA
  ${kernel('.Device(DEVICE_GPU).TypeConstraint<float>("T")', "GpuOp")}
  #endif
  ${kernel('.Device(DEVICE_DEFAULT).TypeConstraint<int32>("T")', "HostOp")}
  #ifdef WITH_NPU
  ${kernel('.Device("NPU")')}
  #endif`);

suite("a TensorFlow op's table", () => {
  test("shows what each device runs, inherits and lacks", async () => {
    const report = await describe(FAMILY);
    assert.equal(report.signature, "Scale(x: T) -> (y: T)\n  T: {float, double, int32}");
    assert.deepEqual(rowsOf(report), [
      "CPU | T: half, bfloat16 | ScaleOp<CPUDevice, …> never runs",
      "CPU | T: float, double | ScaleOp<CPUDevice, …>",
      "CPU | T: int32 | falls back on DEFAULT",
      "GPU | T: float | GpuOp (cuda only)",
      "GPU | T: int32 | falls back on DEFAULT",
      "GPU | T: double | no kernel",
      "DEFAULT | T: int32 | HostOp",
    ]);
    assert.match(report.sections[0].notes.map(plain).join(), /1 kernel under .*WITH_NPU/);
  });

  test("in full, each kernel has its own row", async () => {
    assert.ok(rowsOf(await describe(FAMILY, "Scale", "full")).includes("CPU | T: double | ScaleOp<CPUDevice, double>"));
  });

  test("marks the kernels that lose or tie", async () => {
    const float = '.TypeConstraint<float>("T")';
    const lines = [
      SCALE,
      kernel(float, "Slow"),
      kernel(`${float}.Priority(1)`, "Fast"),
      kernel(".Device(DEVICE_GPU)", "A"),
      kernel(".Device(DEVICE_GPU)", "B"),
    ];
    assert.deepEqual(rowsOf(await describe({ "a.cc": lines.join("\n") })), [
      "CPU | T: float | Slow overridden",
      "CPU | T: float | Fast (priority 1)",
      "CPU | T: double, int32 | no kernel",
      "GPU | any | A ambiguous",
      "GPU | any | B ambiguous",
    ]);
  });

  test("a built-in op's GPU row says that the catalog does not know", async () => {
    assert.deepEqual(rowsOf(await describe({}, "Softsign")), [
      "CPU | T: half, bfloat16, float, double | SoftsignOp<CPUDevice, …> (built in)",
      "GPU | any | unknown: the catalog (2.19.1) does not know GPU kernels",
    ]);
  });

  test("with an unread kernel, no type is said to lack one", async () => {
    const rows = rowsOf(await describe({ "a.cc": `${SCALE}\n${kernel('.TypeConstraint<Scalar>("T")')}` }));
    assert.equal(rows[0], "CPU | any | unknown: not every registration was read");
  });

  test("the lens lists the devices that have kernels", async () => {
    assert.deepEqual(tensorflow.summarize("Scale", (await openFixture(FAMILY)).registry), ["CPU", "GPU", "DEFAULT"]);
  });
});
