// A kernel at an autograd key or at BackendSelect usually passes its call on to the backend's. Some do the whole job, as a
// `torch::autograd::Function` that computes its own forward pass does. Such a kernel shows by having nothing to pass the call to.
import { isBuiltIn } from "../../../core/fact";
import type { BuiltInKernel } from "../model/catalog";
import type { TorchKernel } from "../model/facts";
import { autogradKeyOf, BACKENDS, isBackendKey } from "../model/keys";
import { isShipped, shapeOf, type TorchOp } from "../model/op";
import { hasTensorArgument } from "../schema";
import { lacksMetaKernel, type Dispatch, type KernelOrFallback } from "./dispatch";
import type { DispatchEntry } from "./table";
import type { DispatchStep } from "./walk";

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

/** Cuts a walk that finds no kernel for its backend short at the layer that serves the call, if it met that. */
export function endingAtServingLayer(
  steps: readonly DispatchStep[],
  op: TorchOp,
  backend: string,
  dispatch: Dispatch,
): readonly DispatchStep[] {
  const layer = hasNoKernel(op, steps.at(-1)?.entry) ? servingLayer(op, backend, dispatch) : undefined;
  const at = layer ? steps.findIndex(({ entry }) => entry?.source === layer) : -1;
  const step = steps[at];
  return step ? [...steps.slice(0, at), { ...step, outcome: "runs", servesWhole: true }] : steps;
}

/** Whether a backend's row has nothing of the op's own. */
export function hasNoKernel(op: TorchOp, entry: DispatchEntry<KernelOrFallback> | undefined): boolean {
  return !entry || entry.label === "backend fallback" || lacksMetaKernel(op, entry);
}

/** What PyTorch generates, `register_autograd`'s kernel included, always passes the call on. */
function mayServeWhole(kernel: BuiltInKernel): boolean {
  if (kernel.fallthrough) return false;
  if (isBuiltIn(kernel)) return kernel.python === true && kernel.key === "BackendSelect";
  // The key set is what a kernel needs to redispatch.
  if (kernel.takesKeySet || kernel.signature?.takesKeySet) return false;
  return !kernel.implied && kernel.origin !== "custom_op" && kernel.lookedUpBy === undefined;
}
