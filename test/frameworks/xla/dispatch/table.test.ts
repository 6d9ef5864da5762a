import assert from "node:assert/strict";
import { applyEdits, openFixture } from "../../../support/fixture";
import { plain, read, rowsOf, SCALE, xla } from "../../tensorflow/support";
import { lowering, ON_CPU } from "../support";

const file = (...lines) => ({ "a.cc": lines.join("\n") });
const kernelsOf = async (...lines) =>
  (await read(file(...lines))).xla.map(
    ({ device, constraints }) => `${device} ${Object.values(constraints).join(" ")}`,
  );
const SPLIT = [
  SCALE,
  lowering(`${ON_CPU}.TypeConstraint("T", DT_INT32)`, "Cpu"),
  lowering('.TypeConstraint("T", DT_FLOAT)', "Generic"),
];

suite("XLA's kernels", () => {
  test("a backend's own lowering replaces the generic one there", async () => {
    assert.deepEqual(await kernelsOf(...SPLIT), ["XLA_CPU_JIT DT_INT32", "XLA_GPU_JIT DT_FLOAT"]);
  });

  test("constraints unite, and are cut to the op's and the backend's types", async () => {
    const lines = [
      SCALE,
      'REGISTER_XLA_BACKEND("NPU_JIT", {DT_INT32, DT_HALF}, nullptr);',
      lowering('.TypeConstraint("T", kFloatTypes).TypeConstraint("T", DT_INT32)'),
    ];
    assert.deepEqual((await kernelsOf(...lines)).slice(1), [
      "XLA_GPU_JIT DT_FLOAT,DT_DOUBLE,DT_INT32",
      "NPU_JIT DT_INT32",
    ]);
  });

  test("an empty constraint makes no kernel, unless a setting adds a type", async () => {
    const op = 'REGISTER_OP("Scale").Attr("T: {float, string}");';
    assert.deepEqual(await kernelsOf(op, lowering('.TypeConstraint("T", DT_STRING)')), []);
    assert.deepEqual(await kernelsOf(op, lowering(`${ON_CPU}.TypeConstraint("T", DT_STRING).AllowResourceTypes()`)), [
      "XLA_CPU_JIT DT_RESOURCE",
    ]);
  });

  test("backends are rows, and one whose types are unknown claims nothing", async () => {
    const { registry } = await openFixture(file(...SPLIT, lowering(".Device(DEVICE_TPU_XLA_JIT)", "Tpu")));
    assert.deepEqual(rowsOf(xla.describe("Scale", "brief", registry)), [
      "XLA_CPU_JIT | T: int32 | Cpu",
      "XLA_CPU_JIT | T: float, double | no kernel",
      "XLA_GPU_JIT | T: float | Generic",
      "XLA_GPU_JIT | T: double, int32 | no kernel",
      "XLA_TPU_JIT | unknown | Tpu",
    ]);
    assert.deepEqual(
      Object.values(xla.coverage(registry)[0].cells).map(({ state }) => state),
      ["own", "own", "unknown"],
    );
    assert.match(
      rowsOf(xla.describe("Softsign", "brief", registry)).at(-1),
      /^XLA_GPU_JIT \| any \| unknown: the catalog/,
    );
  });

  test("a call on a backend is XLA's to resolve", async () => {
    const { registry } = await openFixture(file(...SPLIT));
    const resolve = (device) =>
      xla.resolve("Scale", { device, attrs: { T: "float" } }, registry)?.sections[0].notes.map(plain)[0];
    assert.match(resolve("XLA_GPU_JIT"), /^Generic runs/);
    assert.match(resolve("XLA_CPU_JIT"), /^No kernel matches/);
    assert.equal(resolve("CPU"), undefined);
  });

  test("a generated lowering takes a free backend and the settings of the others", async () => {
    const {
      workspace,
      registry,
      root,
      file: pathOf,
    } = await openFixture(file(SCALE, lowering(`${ON_CPU}.CompileTimeConstantInput("x")`)));
    const [generator] = xla.generators;
    const request = { file: pathOf("a.cc"), op: "Scale" };
    assert.deepEqual(generator.question(request, registry).choices, ["every backend", "XLA_GPU_JIT"]);
    const changed = await applyEdits(
      workspace,
      root,
      generator.generate({ ...request, answer: "XLA_GPU_JIT" }, registry),
    );
    assert.ok(
      changed["a.cc"].includes(lowering('.Device(DEVICE_GPU_XLA_JIT).CompileTimeConstantInput("x")', "ScaleXla2Op")),
    );
    assert.deepEqual([workspace.findings(), generator.applies(request, registry)], [[], false]);
  });
});
