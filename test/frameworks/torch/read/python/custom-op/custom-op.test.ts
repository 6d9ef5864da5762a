import assert from "node:assert/strict";
import { gatherOp } from "../../../../../../server/src/frameworks/torch/model/op";
import { applyFix, checkFindings, openFixture } from "../../../../../support/fixture";
import { module, registrations } from "../support";

async function kernelsOf(code: string) {
  const { registry } = await openFixture(module(code));
  return gatherOp("t::f", registry).kernels.map(({ key, kernel }) => `${key} ${kernel}`);
}

suite("custom_op", () => {
  test("infers the schema from annotations, aliases and strings", async () => {
    const [schema] = await registrations(
      module(`
      import typing as t
      from collections.abc import Sequence
      Shape = Sequence[int]
      EPS = 0.5
      @torch.library.custom_op("t::f", mutates_args={"outs"})
      def f(x: "torch.Tensor | None", shape: t.Optional[Shape], outs: list[torch.Tensor], *, eps: float = EPS,
            to: torch.dtype = torch.half, mode: str = "a") -> tuple[torch.Tensor, int | float | bool]: ...
      `),
    );
    const keywords = 'float eps=0.5, ScalarType to=5, str mode="a"';
    assert.equal(schema, `t::f(Tensor? x, SymInt[]? shape, Tensor(a2!)[] outs, *, ${keywords}) -> (Tensor, Scalar)`);
  });

  test("methods and functions fill the op's slots without a finding", async () => {
    const code = `
      @torch.library.custom_op("t::f", mutates_args=(), device_types="cpu")
      def f(x: torch.Tensor) -> torch.Tensor: ...
      @f.register_kernel(["cuda", "xpu"])
      def gpu(x): ...
      @torch.library.register_fake(f)
      def fake(x): ...
      def backward(context, gradient): ...
      torch.library.register_autograd("t::f", backward)
      `;
    assert.deepEqual(await kernelsOf(code), ["CPU f", "CUDA gpu", "XPU gpu", "Meta fake", "Autograd backward"]);
    await checkFindings(module(code));
  });

  test("mutation and devices without tensors bring kernels of their own", async () => {
    const slots = ["Meta custom_op", "Autograd custom_op"];
    const mutating = 'torch.library.custom_op("t::f", k, mutates_args=["x"], schema="(Tensor(a!) x) -> ()")';
    assert.deepEqual(await kernelsOf(mutating), [...slots, "ADInplaceOrView custom_op", "CompositeExplicitAutograd k"]);
    const factory =
      'torch.library.custom_op("t::f", k, mutates_args=(), device_types="cpu", schema="(Device device) -> Tensor")';
    assert.deepEqual(await kernelsOf(factory), [...slots, "CPU k", "BackendSelect custom_op"]);
  });

  test("a triton_op's function is its fake too", async () => {
    const code = `
      @torch.library.triton_op("t::f", mutates_args={})
      def f(x: torch.Tensor) -> torch.Tensor: ...
      `;
    assert.deepEqual(await kernelsOf(code), ["Meta f", "Autograd custom_op", "CompositeExplicitAutograd f"]);
  });

  for (const [call, kernel] of [
    ["register_vmap(batched)", "t::f FuncTorchBatched batched"],
    ['register_autocast("cuda", half)', "t::f AutocastCUDA register_autocast"],
  ]) {
    test(`a module that holds nothing but ${call} is read`, async () => {
      const found = await registrations({
        "ops.py":
          'import torch\n@torch.library.custom_op("t::f", mutates_args=())\ndef f(x: torch.Tensor) -> None: ...\n',
        "more.py": `from ops import f\nf.${call}\n`,
      });
      assert.ok(found.includes(kernel), found.join("\n"));
    });
  }

  test("takes device types, and no keys", async () => {
    const code = module('torch.library.custom_op("t::f", k, mutates_args=(), device_types="CUDA")');
    assert.match((await applyFix(code, "torch/unknown-dispatch-key"))["ops.py"], /device_types="cuda"/);
  });

  test("a wrapper may infer the schema itself, and the op is defined even where that fails", async () => {
    const found = await registrations(
      module(`
      from elsewhere import opaque
      lib = torch.library.Library("t", "FRAGMENT")
      def add(name, function, target=None):
          (target or lib).define(name + torch.library.infer_schema(function, mutates_args=[]))
      def f(x: torch.Tensor) -> None: ...
      add("f", f)
      add("g", opaque)
      `),
    );
    assert.deepEqual(found, ["t::f(Tensor x) -> ()", "t::g(?)"]);
  });
});
