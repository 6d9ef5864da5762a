import assert from "node:assert/strict";
import { changesOf, linesOf } from "../../../support/changes";

const SCALE = "scale(Tensor x) -> Tensor";
const block = ([key, kernel]) => `TORCH_LIBRARY_IMPL(demo, ${key}, m) { m.impl("scale", ${kernel}); }\n`;
const op = (kernels, schema = SCALE) => ({
  "ops.cpp": `TORCH_LIBRARY(demo, m) { m.def("${schema}"); }\n${Object.entries(kernels).map(block).join("")}`,
});
const customOp = (rest) => ({
  "ops.py": `import torch
@torch.library.custom_op("demo::scale", mutates_args=())
def scale(x: torch.Tensor) -> torch.Tensor: ...
${rest}`,
});

suite("changes to PyTorch ops", () => {
  test("moving a registration to another line or file is no change", async () => {
    const moved = { ...op({ CPU: "f" }), "csrc/cuda.cu": `\n\n${block(["CUDA", "g"])}` };
    assert.deepEqual(await linesOf(op({ CUDA: "g", CPU: "f" }), moved), []);
  });

  test("a whole op is one change", async () => {
    assert.deepEqual(await linesOf({}, op({ CPU: "f", CUDA: "g" })), [
      "demo::scale: Added, with kernels for CPU and CUDA.",
    ]);
    const [{ kind, breaking, before, after }, ...others] = await changesOf(op({ CPU: "f" }), {});
    assert.deepEqual([kind, breaking, before, after, others], ["removed", true, `demo::${SCALE}`, null, []]);
  });

  test("breaking changes come first, each with its reason", async () => {
    const after = op({ CPU: "fast", Meta: "shape" }, "scale(Tensor x, float k) -> Tensor");
    assert.deepEqual(await linesOf(op({ CPU: "slow", CUDA: "g" }), after), [
      "! demo::scale: Schema changed: the new argument k has no default.",
      "! demo::scale: CUDA kernel g lost. Calls on CUDA now raise.",
      "demo::scale: CPU kernel slow replaced by fast.",
      "demo::scale: Meta kernel shape gained.",
    ]);
  });

  test("a kernel may go where a composite takes over, but not the other way round", async () => {
    const [own, composite] = [op({ CUDA: "g" }), op({ CompositeExplicitAutograd: "f" })];
    assert.ok((await changesOf(own, composite)).every(({ breaking }) => !breaking));
    assert.deepEqual(await linesOf(composite, own), [
      "! demo::scale: CompositeExplicitAutograd kernel f lost. Calls on CPU, HIP and others now raise. torch.compile can no longer trace it.",
      "demo::scale: CUDA kernel g gained.",
    ]);
  });

  test("a new kernel that costs a composite op its gradient is breaking", async () => {
    const composite = { CompositeImplicitAutograd: "f" };
    assert.deepEqual(await linesOf(op(composite), op({ ...composite, CPU: "g" })), [
      "! demo::scale: CPU kernel g gained. It has no gradient on CPU any more.",
    ]);
  });

  test("a custom_op loses its fake and its autograd", async () => {
    const whole = customOp(
      "@scale.register_fake\ndef fake(x): ...\ndef back(ctx, g): ...\nscale.register_autograd(back)",
    );
    assert.deepEqual(await linesOf(whole, customOp("")), [
      "! demo::scale: Autograd kernel back lost. It has no gradient on CPU, CUDA and others any more.",
      "! demo::scale: Fake fake lost. torch.compile can no longer trace it.",
    ]);
  });

  test("a change in one configuration names it", async () => {
    const before = { ...op({ CPU: "f" }), "k.cpp": `#ifdef USE_ROCM\n${block(["CUDA", "g"])}#endif` };
    assert.deepEqual(await linesOf(before, op({ CPU: "f" })), [
      "! demo::scale: CUDA kernel g lost. Calls on CUDA now raise. [rocm]",
    ]);
  });

  test("a kernel that went behind a macro says which", async () => {
    const after = { ...op({}), "k.cpp": `#ifdef FAST\n${block(["CPU", "f"])}#endif` };
    assert.match((await linesOf(op({ CPU: "f" }), after)).join(), /^! .* It is there if FAST is set\.$/);
  });

  test("what may only have become unreadable is uncertain", async () => {
    const computed = "TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl(name(), g); }";
    const after = { ...op({}), "k.cpp": computed };
    assert.match((await linesOf(op({ CUDA: "g" }), after)).join(), /^\? .* can no longer be read\.$/);
    assert.match((await linesOf({ ...op({ CUDA: "g" }), "k.cpp": computed }, after)).join(), /^! /);
  });

  test("a test's op breaks nobody", async () => {
    assert.deepEqual(await linesOf({ "test/ops.cpp": op({ CPU: "f" })["ops.cpp"] }, {}), [
      "demo::scale: Removed. Only tests or examples have it.",
    ]);
  });

  test("a backend may drop a kernel for as long as it has its fallback", async () => {
    const kernel = { "k.cpp": 'TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("relu", my_relu); }' };
    const fallback = {
      "f.cpp":
        "TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&to_cpu>()); }",
    };
    assert.deepEqual(await linesOf({ ...kernel, ...fallback }, fallback), [
      "aten::relu: PrivateUse1 kernel my_relu lost.",
    ]);
    assert.match((await linesOf(kernel, {})).join(), /^! aten::relu: .* Calls on PrivateUse1 now raise\.$/);
    assert.match((await linesOf(fallback, {})).join(), /^! \*: PrivateUse1 fallback .*to_cpu.* lost\./);
  });
});
