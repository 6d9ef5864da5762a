import { goingTo, removing, type Fix } from "../../../core/edit";
import { isBuiltIn, rivals } from "../../../core/fact";
import type { Severity } from "../../../core/finding";
import type { Registry } from "../../../core/registry";
import type { KernelOrFallback } from "../dispatch/dispatch";
import { traitsIn } from "../model/catalog";
import type { TorchKernel } from "../model/facts";
import type { TorchOp } from "../model/op";
import { isFromPython, kernelsApartFromRepeats } from "./evidence";

/** Each kernel that takes the place of an earlier one, unless a guard or a generator keeps the two apart. */
export function* replacements(op: TorchOp): Iterable<[earlier: TorchKernel, later: TorchKernel]> {
  for (const [earlier, later] of rivals(kernelsApartFromRepeats(op), (kernel) => kernel.key)) {
    const oneUnit = earlier.scope.unit === later.scope.unit;
    if (later.guard === "key-free" || (earlier.guard === "key-free" && !oneUnit)) continue;
    // The generator takes a backend's kernels from one file, so two are for different builds.
    const origins = [earlier.origin, later.origin];
    if (!origins.includes("backend_yaml") || !origins.every((origin) => origin.endsWith("_yaml")))
      yield [earlier, later];
  }
}

export function judgeReplacement(
  earlier: TorchKernel,
  later: TorchKernel,
  registry: Registry,
): { severity: Severity; outcome: string } {
  const bothPython = isFromPython(earlier) && isFromPython(later);
  if (later.allowOverride === false && later.origin !== "custom_op" && (bothPython || later.fake)) {
    return { severity: "error", outcome: "With allow_override=False the import raises" };
  }
  const mayBeAllowed = later.allowOverride !== undefined || traitsIn(registry).replacesKernels;
  if (bothPython && later.origin === "python" && !mayBeAllowed) {
    return { severity: "error", outcome: "Your release of PyTorch raises at import" };
  }
  const linked = earlier.origin === "cpp" && later.origin === "cpp" && earlier.scope.unit !== later.scope.unit;
  const replaced = isBuiltIn(earlier) ? "PyTorch's own" : earlier.kernel;
  const outcome = linked
    ? `${earlier.kernel === later.kernel ? "One" : `Either ${earlier.kernel} or ${later.kernel}`} is lost, depending on the order of linking`
    : earlier.kernel === later.kernel && !isBuiltIn(earlier)
      ? `${later.kernel} is registered again`
      : `${later.kernel} replaces ${replaced}`;
  return { severity: later.allowOverride ? "info" : "warning", outcome };
}

export function removingEither(
  noun: string,
  earlier: KernelOrFallback,
  later: KernelOrFallback,
  registry: Registry,
): Fix[] {
  return [
    ...removing(`Remove the later ${noun}, ${later.kernel}`, later, registry),
    ...removing(`Remove the earlier ${noun}, ${earlier.kernel}`, earlier, registry),
    ...goingTo(`Go to the other ${noun}`, earlier),
  ];
}
