import { goingTo } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { kernels } from "../model/facts";
import type { Packet } from "../model/packet";
import { fakeOf } from "../readiness/tracing";
import { compiledCalls } from "./compiled-calls";

/** A project that never compiles needs no fake, so elsewhere the lack is only for `readiness` to tell. */
export const missingFake = rule({
  code: "torch/missing-fake",
  severity: "warning",
  summary: "A function under torch.compile calls an op that has results and no fake.",
  *check(packet: Packet, registry: Registry) {
    for (const { use, compiler, op, schema } of compiledCalls(packet, registry)) {
      if (schema.returns.length === 0 || fakeOf(op, registry) !== undefined) continue;
      if (registry.get(kernels, op.name).some(({ key, implied }) => key === "Meta" && !implied)) continue;
      yield {
        severity: compiler.scope.role === "test" ? ("hint" as const) : undefined,
        op: op.name,
        at: use,
        message: `${op.name} has no fake, so torch.compile cannot trace this call. Add one with register_fake.`,
        related: [{ span: compiler.span, message: "Compiled here." }],
        fixes: () => (op.definition ? goingTo("Go to the definition, where Add Fake is offered", op.definition) : []),
      };
    }
  },
});
