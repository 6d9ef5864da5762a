// A kernel at an autograd key or at BackendSelect usually passes its call on to the backend's. Some do the whole job, as a
// `torch::autograd::Function` that computes its own forward pass does. Such a kernel shows by having nothing to pass the call to.
import { isBuiltIn } from "../../../core/fact";
import type { BuiltInKernel } from "../model/catalog";
import type { TorchKernel } from "../model/facts";
import { autogradKeyOf, BACKENDS, isBackendKey } from "../model/keys";
import { isShipped, shapeOf, type TorchOp } from "../model/op";
import { hasTensorArgument } from "../schema";
import type { Dispatch } from "./dispatch";

/** The kernel above a backend that is taken to serve the whole call, for a backend key that has no kernel itself. */
export function servingLayer(op: TorchOp, key: string, { active }: Dispatch): TorchKernel | undefined {
  const writtenAt = (layer: string) => active.find((kernel) => kernel.key === layer && mayServeWhole(kernel));
  const schema = shapeOf(op.definition);
  const meetsAutograd = !schema || hasTensorArgument(schema);
  const own = meetsAutograd && BACKENDS.includes(key) ? writtenAt(autogradKeyOf(key)) : undefined;
  if (own && own.key !== "AutogradOther") return own;

  // All backends share the other two keys. If any backend has a kernel, theirs is written to reach it.
  const shared = (meetsAutograd ? writtenAt("Autograd") : undefined) ?? writtenAt("BackendSelect");
  const isBelow = (kernel: TorchKernel) => isBackendKey(kernel.key) && kernel.key !== "Meta";
  const counts = (kernel: TorchKernel) => isShipped(kernel) || active.includes(kernel);
  return shared && !op.kernels.some((kernel) => isBelow(kernel) && counts(kernel)) ? shared : undefined;
}

/** What PyTorch generates, `register_autograd`'s kernel included, always passes the call on. */
function mayServeWhole(kernel: BuiltInKernel): boolean {
  if (kernel.fallthrough) return false;
  if (isBuiltIn(kernel)) return kernel.python === true && kernel.key === "BackendSelect";
  return !kernel.implied && kernel.origin !== "custom_op" && kernel.lookedUpBy === undefined;
}
