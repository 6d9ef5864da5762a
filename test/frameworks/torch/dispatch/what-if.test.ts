import assert from "node:assert/strict";
import { EXPLICIT, IMPLICIT } from "../../../../server/src/frameworks/torch/model/keys";
import { dispatcherRefusals, whatIf } from "../../../../server/src/frameworks/torch/dispatch/what-if";
import { reportAsWords } from "../../../../server/src/render/report-text";
import { openFixture } from "../../../support/fixture";

suite("what-if tables", () => {
  let registry;
  suiteSetup(async () => ({ registry } = await openFixture({})));
  const print = (keys, rows?) =>
    reportAsWords(whatIf(keys, rows, registry))
      .trimEnd()
      .split("\n");

  test("kernels and rows come in PythonDispatcher's words and order", () => {
    assert.deepEqual(print([IMPLICIT, "XLA", "CPU", "FPGA"]), [
      "Registered Kernels",
      "FPGA fn_FPGA",
      "CPU fn_CPU",
      "XLA fn_XLA",
      `${IMPLICIT}[alias] fn_${IMPLICIT}`,
      "",
      "Computed Dispatch Table",
      "CPU fn_CPU [kernel]",
      "XLA fn_XLA [kernel]",
      `Lazy fn_${IMPLICIT} [math kernel]`,
      "FPGA fn_FPGA [kernel]",
      "AutogradOther ambiguous_autogradother [ambiguous autogradother]",
      "AutogradCPU [backend fallback]",
      "AutogradXLA [backend fallback]",
      `AutogradLazy fn_${IMPLICIT} [math kernel]`,
    ]);
  });

  test("any rows can be asked for, and empty ones are named", () => {
    assert.deepEqual(print(["CUDA"], ["QuantizedCPU", "CUDA"]).slice(-2), [
      "CUDA fn_CUDA [kernel]",
      "No entry for QuantizedCPU.",
    ]);
  });

  test("the old names mean today's", () => {
    assert.deepEqual(print(["Math"]), print([IMPLICIT]));
    assert.deepEqual(print(["DefaultBackend"]), print([EXPLICIT]));
  });

  test("a refusal names its cause", () => {
    assert.throws(() => print(["CPU", "XLA", "CPU"]), /CPU is repeated/);
    assert.throws(() => print(["Math", IMPLICIT]), /is repeated/);
    assert.throws(() => print(["Math", EXPLICIT]), /both CompositeImplicitAutograd and CompositeExplicitAutograd/);
    assert.throws(() => print(["cuda"]), /not a dispatch key. Did you mean CUDA\?/);
    assert.throws(() => print(["CPU"], ["Autograd"]), /alias key/);
  });

  test("the class itself also refuses keys outside its own few", () => {
    const refusals = dispatcherRefusals(["CPU", EXPLICIT, "CUDA", "CPU", IMPLICIT]);
    assert.deepEqual(
      refusals.map(({ kind, index, rivalIndex }) => [kind, index, rivalIndex]),
      [
        ["repeated", 3, 0],
        ["composite-conflict", 4, 1],
        ["unsupported", 2, undefined],
      ],
    );
  });
});
