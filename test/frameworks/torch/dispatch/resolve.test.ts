import assert from "node:assert/strict";
import { UserError } from "../../../../server/src/core/errors";
import { resolve } from "../../../../server/src/frameworks/torch/dispatch/resolve";
import { openFixture } from "../../../support/fixture";
import { linesOf } from "../reports";

const define = (parameters = "Tensor x") => `TORCH_LIBRARY(demo, m) { m.def("f(${parameters}) -> Tensor"); }\n`;
const impl = (key, kernel = `f_${key}`) => `TORCH_LIBRARY_IMPL(demo, ${key}, m) { m.impl("f", ${kernel}); }\n`;

async function report(source, device, { op = "demo::f", catalog = undefined, ...modes } = {}) {
  const { registry } = await openFixture({ "ops.cpp": source }, { catalog });
  return resolve(op, { device, ...modes }, registry);
}

/** The rows and notes of the keys. */
const walk = async (...call) => linesOf((await report(...call)).sections[1]);
const verdict = async (...call) => linesOf((await report(...call)).sections[0])[0];
const keys = async (...call) => (await report(...call)).sections[1].rows.map(([key]) => key).join(" ");

suite("resolving a PyTorch call", () => {
  test("it walks the keys from the highest down", async () => {
    assert.deepEqual(await walk(define() + impl("CUDA"), "cuda:1"), [
      "AutogradCUDA | runs, passes on | built-in | backend fallback",
      "ADInplaceOrView | falls through | fallthrough | backend fallback",
      "BackendSelect | falls through | fallthrough | backend fallback",
      "CUDA | runs | f_CUDA | own kernel",
    ]);
    assert.equal(await verdict(define() + impl("CUDA"), "cuda:1"), "Runs f_CUDA at CUDA.");
  });

  test("a missing row raises, and so does the Meta fallback", async () => {
    const source = define() + impl("CPU");
    assert.match(await verdict(source, "xla"), /^Raises NotImplementedError: .*'XLA' backend/);
    assert.match(await verdict(source, "ipu"), /'AutogradIPU' backend/);
    assert.match(await verdict(source, "meta"), /^Raises NotImplementedError: demo::f has no fake/);
  });

  test("an implicit composite kernel ends the call at the autograd key", async () => {
    assert.equal(
      await verdict(define() + impl("CompositeImplicitAutograd", "math"), "cpu"),
      "Runs math at AutogradCPU.",
    );
  });

  test("an ambiguous row fails an assertion", async () => {
    const source = define() + impl("CompositeImplicitAutograd") + impl("Vulkan");
    assert.match(await verdict(source, "vulkan"), /^Raises RuntimeError: an internal assertion/);
  });

  test("a row that PyTorch leaves stale is followed, and explained", async () => {
    const source = define() + impl("CompositeImplicitAutograd", "first") + impl("CompositeExplicitAutograd", "second");
    const lines = await walk(source, "cpu");
    assert.match(lines.at(-1), /^The AutogradCPU row is not the one in the computed table/);
    assert.equal(await verdict(source, "cpu"), "Runs first at AutogradCPU.");
  });

  test("without a tensor argument only BackendSelect leads to the device", async () => {
    const source = define("int n") + impl("CPU");
    assert.match(await verdict(source, "cpu"), /no tensor arguments/);
    assert.equal(
      await verdict(source + impl("BackendSelect", "pick"), "cpu"),
      "Runs f_CPU at CPU. This holds only if pick passes the call on.",
    );
  });

  test("requires_grad changes no key, only what backward does", async () => {
    const source = define() + impl("CPU");
    const lines = await walk(source, "cpu", { requiresGrad: true });
    assert.match(lines.at(-1), /backward warns/);
    assert.deepEqual(lines.slice(0, -1), await walk(source, "cpu"));
  });

  test("configurations that differ get a walk each", async () => {
    const { sections } = await report(`${define()}#ifdef USE_CUDA\n${impl("CUDA")}#endif\n`, "cuda");
    assert.match(linesOf(sections[0]).join("\n"), /^In default and rocm: Raises .*\nIn cuda: Runs f_CUDA at CUDA\.$/);
    assert.deepEqual(
      sections.flatMap(({ title }) => title ?? []),
      ["Keys, only in default and rocm", "Keys, only in cuda"],
    );
  });

  test("autocast adds each device's own key, which some backends have no fallback for", async () => {
    const source = define() + impl("CPU") + impl("XLA") + impl("Meta") + impl("AutocastCPU", "cast");
    const autocast = true;
    assert.equal(await verdict(source, "cpu"), "Runs f_CPU at CPU.");
    assert.match(await verdict(source, "cpu", { autocast }), /^Runs f_CPU at CPU\. This holds only if cast passes/);
    assert.match(await keys(source, ["cpu", "cuda"], { autocast }), /^AutocastCUDA AutocastCPU AutogradCUDA /);
    assert.match(await keys(source, "meta", { autocast }), /^AutogradMeta /);
    assert.match(await verdict(source, "xla", { autocast }), /^Raises .*'AutocastXLA' backend\. This holds unless/);
    assert.match(await verdict("", "xla", { autocast, op: "aten::mm" }), /^Unknown: AutocastXLA/);
  });

  test("inference mode skips autograd, so an op with only an autograd kernel raises", async () => {
    const inferenceMode = true;
    const source = define() + impl("Autograd") + impl("ADInplaceOrView");
    assert.equal(await keys(source, "cpu", { inferenceMode }), "ADInplaceOrView BackendSelect CPU");
    assert.match((await walk(source, "cpu", { inferenceMode })).at(-1), /if every tensor was made in inference mode/);
    assert.match(await verdict(source, "cpu", { inferenceMode }), /^Raises NotImplementedError/);
    const composite = define() + impl("CompositeImplicitAutograd", "math");
    assert.equal(await verdict(composite, "cpu", { inferenceMode }), "Runs math at CPU.");
  });

  test("of several devices the highest backend wins, in any order", async () => {
    const source = define("Tensor x, Tensor y") + impl("CPU") + impl("CUDA");
    assert.equal(await verdict(source, ["cuda", "cpu"]), "Runs f_CUDA at CUDA.");
    assert.equal(await verdict(source, ["cpu", "cuda"]), "Runs f_CUDA at CUDA.");
    assert.match(await verdict(source, ["cuda", "meta"]), /no fake impl/);
  });

  test("a structured op is followed to its delegate", async () => {
    const source = 'TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("sin.out", sin_out_npu); }';
    assert.equal(
      await verdict(source, "npu", { op: "aten::sin" }),
      "Runs sin_out_npu at PrivateUse1. aten::sin hands the call to its delegate, aten::sin.out.",
    );
    assert.match(await verdict(source, "npu", { op: "aten::cos" }), /Could not run 'aten::cos.out'/);
    assert.equal(await verdict(source, "cpu", { op: "aten::sin" }), "Runs sin_out at CPU.");
  });

  test("GetBackendDevice picks the first lazy tensor's device, which need not be the least", async () => {
    const { sections } = await report(define() + impl("Lazy"), ["cpu", "lazy:10", "lazy:2", "lazy"]);
    assert.deepEqual(linesOf(sections.at(-1)).slice(0, 3), [
      "GetBackendDevice picks | lazy:10: tensor 2 is the first lazy one",
      "order | Unknown0 < Unknown2 < Unknown10",
      "device | Unknown10",
    ]);
  });

  test("a built-in op on a device outside the catalog's build is unknown", async () => {
    assert.match(await verdict("", "xla", { op: "aten::add.Tensor" }), /^Unknown: XLA is outside the catalog/);
  });

  test("without a catalog, PyTorch's fallbacks are taken for granted", async () => {
    assert.equal(await verdict(define() + impl("CPU"), "cpu", { catalog: "none" }), "Runs f_CPU at CPU.");
  });

  test("an undefined op raises only where the namespace's definitions are known", async () => {
    assert.equal(await verdict(impl("CPU"), "cpu"), "Runs f_CPU at CPU.");
    const other = 'TORCH_LIBRARY(demo, m) { m.def("g(Tensor x) -> Tensor"); }';
    assert.match(await verdict(other + impl("CPU"), "cpu"), /^Raises AttributeError/);
  });

  test("a lazy device also shows its backend device", async () => {
    const { title, sections } = await report(define() + impl("Lazy"), "lazy:1");
    assert.equal(title, "demo::f on lazy:1");
    assert.equal(linesOf(sections.at(-1))[0], "device | Unknown1");
  });

  test("a malformed device is the user's error, and no device is not PyTorch's call", async () => {
    await assert.rejects(report(define(), "cuda:01"), UserError);
    assert.equal(await report(define(), undefined), undefined);
  });
});
