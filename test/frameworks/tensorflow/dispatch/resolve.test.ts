import assert from "node:assert/strict";
import { UserError } from "../../../../server/src/core/errors";
import { deviceTypeOf } from "../../../../server/src/frameworks/tensorflow/model/device";
import { openFixture } from "../../../support/fixture";
import { kernel, plain, rowsOf, SCALE, tensorflow } from "../support";

const FLOAT = '.TypeConstraint<float>("T")';

async function resolve(lines, device, attrs, op = "Scale") {
  const { registry } = await openFixture({ "a.cc": lines.join("\n") });
  const report = tensorflow.resolve(op, { device, attrs, requiresGrad: false }, registry);
  return {
    verdict: report.sections[0].notes.map(plain).join(" "),
    others: report.sections[1].rows && rowsOf(report, 1),
  };
}

suite("resolving a TensorFlow call", () => {
  test("says which kernel runs, and why those that came close do not", async () => {
    const lines = [
      SCALE,
      kernel(FLOAT, "Slow"),
      kernel(`${FLOAT}.Priority(1)`, "Fast"),
      kernel('.TypeConstraint<int32>("T")', "Int"),
      kernel('.Label("ref")', "Reference"),
      kernel(".Device(DEVICE_GPU)", "Gpu"),
      kernel(".Device(DEVICE_DEFAULT)", "Host"),
    ];
    assert.deepEqual(await resolve(lines, "/job:a/device:CPU:0", { T: "float" }), {
      verdict: "Fast runs: it matches at priority 1.",
      others: [
        "CPU | T: float | Slow | its priority 0 is below 1",
        'CPU | any | Reference | it needs the label "ref" in _kernel',
        "DEFAULT | any | Host | CPU has a kernel of its own",
      ],
    });
    assert.match((await resolve(lines, "cpu", { T: "DT_DOUBLE" })).verdict, /^Host runs: no CPU kernel matches/);
    assert.match((await resolve(lines, "CPU", { T: "float", _kernel: "ref" })).verdict, /^Reference runs/);
  });

  test("where none runs, it lists the nearest misses and the devices that would do", async () => {
    const lines = [SCALE, kernel('.TypeConstraint<int32>("T")', "Int"), kernel(".Device(DEVICE_GPU)", "Gpu")];
    assert.deepEqual((await resolve(lines, "CPU", { T: "float" })).others, [
      "CPU | T: int32 | Int | it takes T = int32, not float",
      "GPU | any | Gpu | it is for GPU",
    ]);
    assert.equal((await resolve([], "CPU", { T: "uint8" }, "MatMul")).others.length, 4);
  });

  test("a tie, a broken constraint and a refused type each fail the call", async () => {
    assert.match((await resolve([SCALE, kernel(""), kernel(FLOAT)], "CPU", { T: "float" })).verdict, /2 kernels tie/);
    const broken = [SCALE, kernel(FLOAT, "Fits"), kernel('.TypeConstraint<float>("U")', "Broken")];
    assert.match((await resolve(broken, "CPU", { T: "float" })).verdict, /throws at Broken: it constrains U/);
    assert.match((await resolve([SCALE, kernel("")], "CPU", { T: "half" })).verdict, /op refuses T = half/);
  });

  test("defaults are filled in, and every element of a list must be allowed", async () => {
    const lines = ['REGISTER_OP("Scale").Attr("T: list(type) = [DT_FLOAT]");', kernel(FLOAT)];
    assert.match((await resolve(lines, "CPU", {})).verdict, /^ScaleOp runs/);
    assert.match((await resolve(lines, "CPU", { T: "[float, half]" })).verdict, /^No kernel matches/);
  });

  test("a built-in op on a GPU is unknown, not without a kernel", async () => {
    assert.match(
      (await resolve([], "/device:GPU:0", { T: "half" }, "Softsign")).verdict,
      /^Unknown: .* does not know GPU kernels/,
    );
  });

  for (const [device, attrs, message] of [
    ["CPU", {}, /depends on T/],
    ["CPU", { t: "float" }, /no attr t\. Did you mean T/],
    ["CPU", { T: "flaot" }, /T takes a type/],
    [["CPU", "GPU"], { T: "float" }, /runs on one device/],
    ["/cpu", { T: "float" }, /names no device type/],
  ]) {
    test(`a malformed call is refused: ${message.source}`, () =>
      assert.rejects(
        resolve([SCALE, kernel(FLOAT)], device, attrs),
        (error) => error instanceof UserError && message.test(error.message),
      ));
  }

  test("PyTorch's name for a GPU is corrected", () =>
    assert.rejects(resolve([SCALE, kernel(FLOAT)], "cuda:1", {}), /TensorFlow calls that device GPU/));

  test("device names are parsed as TensorFlow does", () => {
    const names = {
      "/job:w/replica:0/task:1/gpu:2": "GPU",
      "/device:my_Npu:*": "my_Npu",
      "/job:ps": "",
      "cpu:0": undefined,
      "/cpu": undefined,
      "/device:CPU:x": undefined,
    };
    for (const [name, type] of Object.entries(names)) assert.equal(deviceTypeOf(name), type, name);
  });
});
