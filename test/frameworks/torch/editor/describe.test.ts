import assert from "node:assert/strict";
import { torchCatalog } from "../../../../server/src/frameworks/torch/model/catalog";
import { describe, summarize } from "../../../../server/src/frameworks/torch/editor/describe";
import { openFixture } from "../../../support/fixture";
import { linesOf } from "../reports";

const DEFINE = 'TORCH_LIBRARY(demo, m) { m.def("scale(Tensor x) -> Tensor"); }\n';
const impl = (key, kernel) => `TORCH_LIBRARY_IMPL(demo, ${key}, m) { m.impl("scale", ${kernel}); }\n`;

async function hover(source, others = {}, op = "demo::scale") {
  const { registry } = await openFixture({ "ops.cpp": source, ...others });
  return linesOf(describe(op, "brief", registry).sections[0]);
}

suite("the hover and table of a PyTorch op", () => {
  test("equal rows are merged, and an overridden kernel is struck out", async () => {
    assert.deepEqual(await hover(DEFINE + impl("CPU", "slow") + impl("CPU", "fast")), [
      "CPU | fast ~slow~ | own kernel, registered last",
      "CUDA, MPS, XPU, XLA | none | a call raises NotImplementedError",
      "Meta | built-in | backend fallback, raises: no fake",
      "AutogradCPU, AutogradCUDA | built-in | backend fallback, no gradient",
    ]);
  });

  test("it adds whatever the op registers, and an ambiguous row", async () => {
    const lines = await hover(DEFINE + impl("CompositeImplicitAutograd", "math") + impl("SparseCPU", "sparse"));
    assert.deepEqual(lines, [
      "CPU, CUDA, MPS, XPU, XLA, Meta | math | math kernel, from CompositeImplicitAutograd",
      "AutogradCPU, AutogradCUDA | math | math kernel, from CompositeImplicitAutograd",
      "AutogradOther | ambiguous | ambiguous autogradother: a backend kernel stands beside the composite one",
      "SparseCPU | sparse | own kernel",
    ]);
  });

  test("a kernel links to its function", async () => {
    const { registry, textAt } = await openFixture({
      "ops.cpp": `at::Tensor fast(const at::Tensor& x) { return x; }\n${DEFINE}${impl("CPU", "fast")}`,
    });
    const report = describe("demo::scale", "brief", registry);
    const { link } = report.sections[0].rows[0][1][0];
    assert.equal(report.signature, "demo::scale(Tensor x) -> Tensor");
    assert.deepEqual([textAt(link), link.start], ["fast", "at::Tensor ".length]);
  });

  test("rows that only some configurations have are marked", async () => {
    const lines = await hover(`${DEFINE}#ifdef USE_CUDA\n${impl("CUDA", "gpu")}#endif\n`);
    assert.deepEqual(
      lines.filter((line) => line.startsWith("CUDA")),
      [
        "CUDA | none | a call raises NotImplementedError (only in default and rocm)",
        "CUDA | gpu | own kernel (only in cuda)",
      ],
    );
  });

  test("a kernel or definition in a branch that is off says why", async () => {
    const lines = await hover(`#ifdef USE_XPU\n${DEFINE}${impl("XPU", "xpu")}#endif\n`);
    assert.match(lines.at(-2), /^Its definition is in a branch that is off: it needs .*USE_XPU/);
    assert.match(lines.at(-1), /^In a branch that is off, as it needs .*USE_XPU.*: XPU xpu\.$/);
  });

  test("a test's kernel does not change the product's table", async () => {
    const lines = await hover(DEFINE + impl("CPU", "real"), { "tests/mock.cpp": impl("CPU", "mock") });
    assert.deepEqual([lines[0], lines.at(-1)], ["CPU | real | own kernel", "Only in tests and examples: CPU mock."]);
  });

  test("a kernel that fills no row is named", async () => {
    const lines = await hover(DEFINE + impl("CompositeExplicitAutograd", "a") + impl("CompositeImplicitAutograd", "b"));
    assert.match(lines.at(-1), /^~b~ at CompositeImplicitAutograd fills no row: CompositeExplicitAutograd wins/);
  });

  test("a built-in op shows CUDA's own kernel, and a device outside the build as unknown", async () => {
    const lines = await hover("", {}, "aten::add.Tensor");
    assert.ok(lines.includes("CUDA | ufunc_add_CUDA | own kernel"));
    assert.ok(lines.includes("XLA | unknown | outside the catalog's CPU build"));
  });

  test("every built-in op's hover fits on a screen", async () => {
    const { registry } = await openFixture({});
    for (const op of registry.catalog(torchCatalog).opsIn("aten")) {
      assert.ok(linesOf(describe(op, "brief", registry).sections[0]).length <= 16, op);
    }
  });

  test("the full table has every registration and every row", async () => {
    const { registry } = await openFixture({
      "ops.cpp": DEFINE + impl("CPU", "slow") + impl("CPU", "fast") + impl("CompositeExplicitAutograd", "any"),
    });
    const [registrations, table] = describe("demo::scale", "full", registry).sections;
    assert.deepEqual(linesOf(registrations).slice(0, 3), [
      "CPU | ~slow~ | overridden",
      "CPU | fast | ",
      "CompositeExplicitAutograd[alias] | any | ",
    ]);
    const keys = table.rows.flatMap(([cell]) => cell.split(", "));
    for (const key of ["Undefined", "SparseCsrMeta", "PythonDispatcher"]) assert.ok(keys.includes(key), key);
  });

  test("an op that nothing mentions has no report", async () => {
    assert.equal(describe("demo::other", "brief", (await openFixture({ "ops.cpp": DEFINE })).registry), undefined);
  });

  test("the lens lists backends, then layers", async () => {
    const keys = ["Autograd", "Meta", "AutogradCUDA", "CUDA", "CPU", "CompositeExplicitAutograd"];
    const { registry } = await openFixture({ "ops.cpp": DEFINE + keys.map((key) => impl(key, "f")).join("") });
    assert.deepEqual(summarize("demo::scale", registry), ["CPU", "CUDA", "Meta", "composite", "autograd"]);
  });
});
