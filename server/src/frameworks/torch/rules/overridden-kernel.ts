import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";

import { torchCatalog, traitsIn } from "../model/catalog";
import { kernels, type TorchKernel } from "../model/facts";
import type { TorchOp } from "../model/op";
import { judgeReplacement, removingEither, replacements } from "./replacement";

const MANY_REPLACEMENTS = 10;

/** PyTorch keeps the later of two kernels for one op and key, so the earlier never runs. */
export const overriddenKernel = rule({
  code: "torch/overridden-kernel",
  severity: "warning",
  summary: "A second kernel for one op and key replaces the first.",
  *check(op: TorchOp, registry: Registry) {
    for (const [earlier, later] of replacements(op)) {
      // Each `register_…` call on a `custom_op` swaps the function in one slot, and the dispatcher sees no second kernel.
      if (later.fake || (earlier.origin === "custom_op" && later.origin === "custom_op")) continue;
      const { severity, outcome } = judgeReplacement(earlier, later, registry);
      const allowing =
        later.allowOverride || traitsIn(registry).lacks("library", "allow_override")
          ? undefined
          : later.rewrites?.allowOverride;
      yield {
        severity: severity === "warning" && isBuiltIn(earlier) && replacesMany(later, registry) ? "info" : severity,
        op: op.name,
        message: `${op.name} has two ${later.key} kernels. ${outcome}.`,
        at: later,
        rival: { fact: earlier, message: `The other ${later.key} kernel, ${earlier.kernel}.` },
        fixes: () => [...removingEither("kernel", earlier, later, registry), ...(allowing ? [allowing] : [])],
      };
    }
  },
});

/** Replacing PyTorch's own kernels by the dozen is a project's purpose, and no slip. */
function replacesMany({ scope }: TorchKernel, registry: Registry): boolean {
  const catalog = registry.catalog(torchCatalog);
  const replaces = ({ op, key, scope: { role } }: TorchKernel) =>
    role === scope.role && catalog?.kernels(op).some((own) => own.key === key);
  let count = 0;
  return registry
    .keys(kernels, (op) => catalog?.definition(op) !== undefined)
    .some((op) => (count += registry.get(kernels, op).filter(replaces).length) >= MANY_REPLACEMENTS);
}
