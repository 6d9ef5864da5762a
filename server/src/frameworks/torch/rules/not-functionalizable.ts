import { uniqueBy } from "../../../core/collections";
import { goingTo } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import type { Packet } from "../model/packet";
import { whyNotFunctional } from "../readiness/tracing";
import { compiledCalls } from "./compiled-calls";

export const notFunctionalizable = rule({
  code: "torch/not-functionalizable",
  severity: "warning",
  summary: "A function under torch.compile calls an op that the compiler cannot make functional.",
  *check(packet: Packet, registry: Registry) {
    const calls = [...compiledCalls(packet, registry)].filter(
      ({ compiler }) => compiler.scope.role !== "test" && !compiler.keepsMutations,
    );
    for (const { use, op, schema } of uniqueBy(calls, ({ op }) => op.name)) {
      const reason = whyNotFunctional(op, schema, registry);
      if (reason === undefined || !op.definition) continue;
      yield {
        op: op.name,
        at: op.definition,
        message: `${op.name} ${reason}. torch.compile raises for the function that calls it.`,
        related: [{ span: use.span, message: "The call that is compiled." }],
        fixes: () => goingTo("Go to the call that is compiled", use),
      };
    }
  },
});
