import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import type { TorchOp } from "../model/op";
import { judgeReplacement, removingEither, replacements } from "./replacement";

/** A fake is registered as the op's Meta kernel too, and takes the place of whatever was there. */
export const duplicateFake = rule({
  code: "torch/duplicate-fake",
  severity: "warning",
  summary: "A fake replaces an op's earlier fake or Meta kernel.",
  *check(op: TorchOp, registry: Registry) {
    for (const [earlier, later] of replacements(op)) {
      if (!later.fake || (earlier.implied && earlier.origin === "custom_op")) continue;
      const { severity, outcome } = judgeReplacement(earlier, later, registry);
      const noun = earlier.fake ? "fake" : "Meta kernel";
      yield {
        severity,
        op: op.name,
        message: `${op.name} already has a ${noun}. ${severity === "error" ? outcome : "This fake silently replaces it"}.`,
        at: later,
        rival: { fact: earlier, message: `The ${noun} that it already has.` },
        fixes: () => removingEither("registration", earlier, later, registry),
      };
    }
  },
});
