import assert from "node:assert/strict";
import { UserError } from "../../../../server/src/core/errors";
import { resolve } from "../../../../server/src/frameworks/torch/dispatch/resolve";
import { openFixture } from "../../../support/fixture";
import { linesOf } from "../reports";

const define = (parameters = "Tensor x") => `TORCH_LIBRARY(demo, m) { m.def("f(${parameters}) -> Tensor"); }\n`;
const impl = (key, kernel = `f_${key}`) => `TORCH_LIBRARY_IMPL(demo, ${key}, m) { m.impl("f", ${kernel}); }\n`;

async function report(source, device, { op = "demo::f", requiresGrad = false, ...options } = {}) {
  const { registry } = await openFixture({ "ops.cpp": source }, options);
  return resolve(op, { device, attrs: {}, requiresGrad }, registry);
}

const walk = async (...call) => linesOf((await report(...call)).sections.at(-1));
const ending = async (...call) => (await walk(...call)).at(-1);

suite("resolving a PyTorch call", () => {
  test("it walks the keys from the highest down", async () => {
    assert.deepEqual(await walk(define() + impl("CUDA"), "cuda:1"), [
      "AutogradCUDA | runs, passes on | built-in | backend fallback",
      "ADInplaceOrView | falls through | fallthrough | backend fallback",
      "BackendSelect | falls through | fallthrough | backend fallback",
      "CUDA | runs | f_CUDA | own kernel",
      "Runs f_CUDA at CUDA.",
    ]);
  });

  test("a missing row raises, and so does the Meta fallback", async () => {
    const source = define() + impl("CPU");
    assert.match(await ending(source, "xla"), /^Raises NotImplementedError: .*'XLA' backend/);
    assert.match(await ending(source, "ipu"), /'AutogradIPU' backend/);
    assert.match(await ending(source, "meta"), /^Raises NotImplementedError: demo::f has no fake/);
  });

  test("an implicit composite kernel ends the call at the autograd key", async () => {
    assert.equal(
      await ending(define() + impl("CompositeImplicitAutograd", "math"), "cpu"),
      "Runs math at AutogradCPU.",
    );
  });

  test("an ambiguous row fails an assertion", async () => {
    const source = define() + impl("CompositeImplicitAutograd") + impl("Vulkan");
    assert.match(await ending(source, "vulkan"), /^Raises RuntimeError: an internal assertion/);
  });

  test("a row that PyTorch leaves stale is followed, and explained", async () => {
    const source = define() + impl("CompositeImplicitAutograd", "first") + impl("CompositeExplicitAutograd", "second");
    const lines = await walk(source, "cpu");
    assert.match(lines.at(-2), /^The AutogradCPU row is not the one in the computed table/);
    assert.equal(lines.at(-1), "Runs first at AutogradCPU.");
  });

  test("without a tensor argument only BackendSelect leads to the device", async () => {
    const source = define("int n") + impl("CPU");
    assert.match(await ending(source, "cpu"), /no tensor arguments/);
    assert.equal(
      await ending(source + impl("BackendSelect", "pick"), "cpu"),
      "Runs f_CPU at CPU. This holds only if pick passes the call on.",
    );
  });

  test("requires_grad changes no key, only what backward does", async () => {
    const source = define() + impl("CPU");
    const lines = await walk(source, "cpu", { requiresGrad: true });
    assert.match(lines.at(-2), /backward warns/);
    assert.deepEqual(lines.toSpliced(-2, 1), await walk(source, "cpu"));
  });

  test("configurations that differ get a walk each", async () => {
    const { sections } = await report(`${define()}#ifdef USE_CUDA\n${impl("CUDA")}#endif\n`, "cuda");
    assert.deepEqual(
      sections.slice(1).map((section) => [section.title, linesOf(section).at(-1).split(" ")[0]]),
      [
        ["Keys, only in default and rocm", "Raises"],
        ["Keys, only in cuda", "Runs"],
      ],
    );
  });

  test("a built-in op on a device outside the catalog's build is unknown", async () => {
    assert.match(await ending("", "xla", { op: "aten::add.Tensor" }), /^Unknown: XLA is outside the catalog/);
  });

  test("without a catalog, PyTorch's fallbacks are taken for granted", async () => {
    assert.equal(await ending(define() + impl("CPU"), "cpu", { catalog: "none" }), "Runs f_CPU at CPU.");
  });

  test("an undefined op raises only where the namespace's definitions are known", async () => {
    assert.equal(await ending(impl("CPU"), "cpu"), "Runs f_CPU at CPU.");
    const other = 'TORCH_LIBRARY(demo, m) { m.def("g(Tensor x) -> Tensor"); }';
    assert.match(await ending(other + impl("CPU"), "cpu"), /^Raises AttributeError/);
  });

  test("a lazy device also shows its backend device", async () => {
    const { title, sections } = await report(define() + impl("Lazy"), "lazy:1");
    assert.equal(title, "demo::f on lazy:1");
    assert.equal(linesOf(sections[1])[0], "device | Unknown1");
  });

  test("a malformed device is the user's error, and no device is not PyTorch's call", async () => {
    await assert.rejects(report(define(), "cuda:01"), UserError);
    assert.equal(await report(define(), undefined), undefined);
  });
});
