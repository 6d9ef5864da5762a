import { goingTo, removing } from "../../../core/edit";
import { rivals } from "../../../core/fact";
import type { Fault } from "../../../core/finding";
import type { Registry } from "../../../core/registry";
import type { Op } from "../model/op";

export function* duplicateOp(op: Op, registry: Registry): Iterable<Fault> {
  for (const [earlier, later] of rivals(op.definitions)) {
    yield {
      code: "tf/duplicate-op",
      severity: "error",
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
}
