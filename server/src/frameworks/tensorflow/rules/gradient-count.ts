import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { counted, listed } from "../../../core/text/wording";
import { gradients, miscountedResults } from "../model/gradients";
import { definitionFor, gatherOp } from "../model/op";

export const gradientCount = rule({
  code: "tf/gradient-count",
  severity: "error",
  summary: "A gradient function does not return one value for each input of its op.",
  *check(name: string, registry: Registry) {
    const op = gatherOp(name, registry);
    for (const gradient of registry.get(gradients, name)) {
      const opDef = definitionFor(op, gradient)?.opDef;
      const inputs = opDef?.inputArg ?? [];
      for (const { span, count = 0 } of opDef ? miscountedResults(gradient, opDef, registry) : []) {
        yield {
          op: name,
          at: gradient,
          span: span.file === gradient.span.file ? span : undefined,
          message:
            `${gradient.function} returns ${counted(count, "gradient")}, but ${name} has ${counted(inputs.length, "input")}. ` +
            `Taking the gradient raises. Return one for ${listed(inputs.map((input) => input.name))}, or None for an input without one.`,
        };
      }
    }
  },
});
