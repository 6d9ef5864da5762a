// PyTorch joins the key sets of a call's tensors, and the thread's modes add some keys and take others out. A key set has one
// bit for each functionality and one for each backend, so of several devices only the highest backend counts.
import { unique } from "../../../core/collections";
import type { OpCall } from "../../../core/answers/op-call";
import { BACKENDS, autogradKeyOf, type KeySpace } from "../model/keys";

/** The keys that a call may visit. Each list has the highest first. */
export interface CallKeys {
  /** Those above the backends: autocast, autograd, `ADInplaceOrView` and `BackendSelect`. */
  readonly layers: readonly string[];
  /** More than one only beside `Vulkan` or `FPGA`, which are functionalities of their own. */
  readonly backends: readonly string[];
  /** Without one, the call has a backend key only if a `BackendSelect` kernel gives it one. */
  readonly hasTensor: boolean;
}

/** `backends` are the keys of dense tensors on the call's devices. The tensors were made outside inference mode. */
export function keysOfCall(
  backends: readonly string[],
  { autocast, inferenceMode }: OpCall,
  hasTensor: boolean,
  space: KeySpace,
): CallKeys {
  const inOrder = (keys: readonly string[]) => space.rows.filter((row) => keys.includes(row)).reverse();
  const highest = BACKENDS.findLast((backend) => backends.includes(backend));
  const carried = hasTensor ? backends : [];
  const autogradKeys = carried
    .map((backend) => autogradKeyOf(backend, space))
    .map((key) => (key === "AutogradOther" ? key : `Autograd${highest}`));
  const layers = [
    ...(autocast ? carried.map((backend) => `Autocast${backend}`) : []),
    ...(inferenceMode ? [] : autogradKeys),
    // Inference mode takes this key from the thread, but not from the tensors.
    ...(hasTensor || !inferenceMode ? ["ADInplaceOrView"] : []),
    "BackendSelect",
  ];
  const reached = backends.filter((backend) => backend === highest || !BACKENDS.includes(backend));
  return { layers: inOrder(layers), backends: unique([...inOrder(reached), ...reached]), hasTensor };
}
