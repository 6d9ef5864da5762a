import { goingTo, removing } from "../../../core/edit";
import { rivals } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import type { TensorFlowOp } from "../model/op";

export const duplicateOp = rule({
  code: "tf/duplicate-op",
  severity: "error",
  summary: "Two REGISTER_OP calls have one name, so the library fails to load.",
  *check(op: TensorFlowOp, registry: Registry) {
    for (const [earlier, later] of rivals(op.definitions)) {
      yield {
        op: op.name,
        at: later,
        message: `${op.name} is defined twice. A library that holds both definitions throws AlreadyExistsError as it loads.`,
        rival: { fact: earlier, message: "The other definition." },
        fixes: () => [
          ...removing("Remove the later definition", later, registry),
          ...removing("Remove the earlier definition", earlier, registry),
          ...goingTo("Go to the other definition", earlier),
        ],
      };
    }
  },
});
