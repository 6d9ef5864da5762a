// What `torch.compile` needs of an op: a fake to trace it with, and a form without mutation or aliasing.
import type { Registry } from "../../../core/registry";
import { needsNoFake } from "../dispatch/dispatch";
import { kernels, type TorchKernel } from "../model/facts";
import { IMPLICIT } from "../model/keys";
import { isShipped, type TorchOp } from "../model/op";
import { decompositions } from "../read/python/facts";
import { withoutOverload } from "../model/op-name";
import { aliasOf, isMutated, isNamed, type Schema } from "../schema";

/** The kernels that count for an op, those of branches that are off included. A test's count only for a test's op. */
export function kernelsInAnyBuild(op: TorchOp, registry: Registry): TorchKernel[] {
  const off = registry.getAnywhere(kernels, op.name).filter(({ scope }) => scope.off !== undefined);
  const isProduct = op.definitions.some(isShipped);
  return [...op.kernels, ...op.skipped, ...off].filter((kernel) => !isProduct || isShipped(kernel));
}

/** How fake tensors get through the op. With `composite`, that depends on what the kernel calls. */
export function fakeOf(op: TorchOp, registry: Registry): "own" | "generated" | "composite" | undefined {
  const all = kernelsInAnyBuild(op, registry);
  // The implied Meta kernel of a `triton_op` is its function, and that of a `custom_op` is an empty slot.
  if (all.some(({ key, implied, kernel }) => key === "Meta" && !(implied && kernel === "custom_op"))) return "own";
  // A `custom_op` has a Meta kernel from the start, so fake tensors never get to its composite one.
  if (op.definition?.origin !== "custom_op" && all.some(({ key }) => key.startsWith("Composite"))) return "composite";
  if (needsNoFake(op)) return "generated";
  return registry.get(decompositions, withoutOverload(op.name)).length > 0 ? "composite" : undefined;
}

/** Completes "It …", where the compiler cannot rewrite the op's calls into functional ones. */
export function whyNotFunctional(op: TorchOp, schema: Schema, registry: Registry): string | undefined {
  const isHandled = kernelsInAnyBuild(op, registry).some(({ key }) => key === IMPLICIT || key === "Functionalize");
  if (isHandled || op.definition?.tag !== undefined) return undefined;
  if (schema.returns.some(({ type }) => aliasOf(type))) return "returns an alias of an argument";
  const isPlain = schema.returns.every(({ type }) => isNamed(type, "Tensor"));
  return schema.arguments.some(isMutated) && !isPlain
    ? "writes to an argument and has a result that is not a plain Tensor"
    : undefined;
}
