import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";

import { traitsIn } from "../model/catalog";
import type { TorchOp } from "../model/op";
import { judgeReplacement, removingEither, replacements } from "./replacement";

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
        later.allowOverride || traitsIn(registry).forbidsReplacing ? undefined : later.rewrites?.allowOverride;
      yield {
        severity,
        op: op.name,
        message: `${op.name} has two ${later.key} kernels: ${outcome}.`,
        at: later,
        rival: { fact: earlier, message: `The other ${later.key} kernel, ${earlier.kernel}.` },
        fixes: () => [...removingEither("kernel", earlier, later, registry), ...(allowing ? [allowing] : [])],
      };
    }
  },
});
