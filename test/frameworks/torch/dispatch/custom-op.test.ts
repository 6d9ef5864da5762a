import assert from "node:assert/strict";
import { resolveCall } from "../../../../server/src/workspace/queries/reports";
import { openFixture } from "../../../support/fixture";
import { pythonModule } from "../python-module";
import { textOf } from "../reports";

/** The verdict of `resolve`, for a `custom_op` with these options, signature and further lines. */
async function outcome(options, signature, device, more = "") {
  const source = `@torch.library.custom_op("demo::f", ${options})\ndef f${signature}: return g()\n${more}`;
  const { workspace } = await openFixture(pythonModule(source));
  return textOf(resolveCall(workspace, "demo::f", { device })[0].sections[0].notes[0]);
}

suite("a call of a custom_op", () => {
  test("PyTorch makes the fake under a tag, and for an op that only mutates, whatever else it takes", async () => {
    for (const [options, signature] of [
      ['mutates_args=("x",), tags=torch.Tag.inplace', "(x: Tensor) -> Tensor"],
      ['mutates_args=("out",), tags=torch.Tag.out', "(x: Tensor, *, out: Tensor) -> Tensor"],
      ['mutates_args=("x",)', "(x: Tensor, g: torch.Generator) -> None"],
    ])
      assert.match(await outcome(options, signature, "meta"), /^Runs/);
    assert.match(await outcome("mutates_args=()", "(x: Tensor) -> Tensor", "meta"), /no fake impl/);
  });

  test("without a tensor, and with a kernel for some device, no other device is served", async () => {
    const factory = "(n: int, device: torch.device) -> Tensor";
    const onCuda = 'f.register_kernel("cuda", on_cuda)';
    assert.match(await outcome("mutates_args=()", factory, "cpu", onCuda), /^Raises RuntimeError/);
    assert.match(await outcome("mutates_args=()", factory, "cuda", onCuda), /^Runs on_cuda/);
    assert.match(
      await outcome('mutates_args=(), device_types="cpu"', factory, "meta", "f.register_fake(h)"),
      /^Raises/,
    );
    assert.match(await outcome("mutates_args=()", factory, "cpu"), /^Runs f/);
  });
});
