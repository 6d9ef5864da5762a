import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../../support/fixture";

function op(signature: string, mutates = "()", imports = "from typing import Optional, Tuple\n") {
  const decorator = `@torch.library.custom_op("t::f", mutates_args=${mutates})`;
  return { "ops.py": `"""Ops."""\n${imports}import torch\n${decorator}\ndef f${signature}: pass\n` };
}

suite("torch/invalid-custom-op", () => {
  test("a tuple becomes a sequence, with its import", async () => {
    const fixed = await applyFix(op("(n: Optional[Tuple[int, ...]]) -> None"), "torch/invalid-custom-op");
    const imports = "from typing import Sequence\nfrom typing import Optional, Tuple\n";
    assert.deepEqual(fixed, op("(n: Optional[Sequence[int]]) -> None", "()", imports));
  });

  const mended = [
    [op("(x) -> None"), op("(x: torch.Tensor) -> None")],
    [op("(eps=0.5) -> None"), op("(eps: float=0.5) -> None")],
    [op("(n: int)"), op("(n: int) -> torch.Tensor")],
    [op("() -> Tuple[torch.Tensor, ...]"), op("() -> list[torch.Tensor]")],
    [op("(out: torch.Tensor) -> None", '("out")'), op("(out: torch.Tensor) -> None", '("out",)')],
    [op("(output: torch.Tensor) -> None", '["outptu"]'), op("(output: torch.Tensor) -> None", '["output"]')],
  ];
  for (const [broken, fixed] of mended) {
    test(`mends ${broken["ops.py"].split("\n").slice(-3).join(" ")}`, async () => {
      assert.deepEqual(await applyFix(broken, "torch/invalid-custom-op"), fixed);
    });
  }

  const refused = [
    "*args: int",
    "n: int, /",
    "x: Optional[list[torch.Tensor]]",
    "n: list[int] = [1]",
    "*, x: torch.Tensor",
    "d: dict",
  ];
  for (const parameters of refused) {
    test(`refuses (${parameters})`, async () => {
      const { workspace } = await openFixture(op(`(${parameters}) -> None`));
      assert.deepEqual(
        workspace.findings().map(({ code, severity }) => `${severity} ${code}`),
        ["error torch/invalid-custom-op"],
      );
    });
  }

  test("a type from elsewhere may be an alias or an opaque type", () =>
    checkFindings(
      op("(x: Thing, y: Optional[Thing]) -> Thing", '"unknown"', "from typing import *\nfrom other import Thing\n"),
    ));

  test("mutates_args cannot be left out", async () => {
    const fixture = `
    //- ops.py
    import torch
    @torch.library.custom_op("demo::f")
    def f(x: torch.Tensor) -> torch.Tensor: ...
    `;
    assert.match((await applyFix(fixture, "torch/invalid-custom-op"))["ops.py"], /"demo::f", mutates_args=\(\)\)/);
  });

  test("device types need a tensor or a device, and a grad mode hides no parameter", () =>
    checkFindings(`
    //- ops.py
    import torch
    @torch.library.custom_op("demo::noise", mutates_args=(), device_types="cpu")
    def noise(count: int) -> torch.Tensor: ...
    #   ^^^^^ error torch/invalid-custom-op
    @torch.library.custom_op("demo::ones", mutates_args=(), device_types="cpu")
    def ones(count: int, device: torch.device) -> torch.Tensor: ...
    @torch.library.custom_op("demo::pad", mutates_args=())
    @torch.no_grad()
    def pad(x: torch.Tensor, by) -> torch.Tensor: ...
    #                        ^^ error torch/invalid-custom-op
    `));

  test("a function that is given another signature is not judged by its own", () =>
    checkFindings(`
    //- ops.py
    import functools, inspect, torch
    def logged(function):
        def inner(*args, **kwargs): ...
        functools.update_wrapper(inner, function)
        return torch.library.custom_op("demo::f", inner, mutates_args=())
    def timed(function):
        def outer(*args, **kwargs): ...
        outer.__signature__ = inspect.signature(function)
        return torch.library.custom_op("demo::g", outer, mutates_args=())
    `));
});
