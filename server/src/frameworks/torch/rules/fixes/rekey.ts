import type { Fix } from "../../../../core/edit";
import type { Registry } from "../../../../core/registry";
import type { TorchKernel } from "../../model/facts";
import { rekeyCall } from "../../generate/cpp-rekey";
import { EXPLICIT } from "../../model/keys";
import type { TorchOp } from "../../model/op";

/** The fix that registers a kernel for another key, where the op has none for that key yet. */
export function rekeying(op: TorchOp, kernel: TorchKernel, key: typeof EXPLICIT | "CPU", registry: Registry): Fix[] {
  if (op.kernels.some((other) => other.key === key)) return [];
  const { call, rewrites } = kernel;
  if (!call) return [(key === EXPLICIT ? rewrites?.explicitKey : rewrites?.cpuKey) ?? []].flat();
  const edits = rekeyCall(call, op.name, key, registry.text(call.block.body.file) ?? "");
  const title = call.gap ? `Split into a def and an impl for ${key}` : `Register ${kernel.kernel} for ${key}`;
  return edits ? [{ title, edits }] : [];
}
