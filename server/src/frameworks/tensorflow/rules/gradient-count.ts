import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { counted, listed } from "../../../core/wording";
import { gradientFunctions, gradients, type Gradient } from "../model/gradients";
import { definitionFor, gatherOp } from "../model/op";

export const gradientCount = rule({
  code: "tf/gradient-count",
  severity: "error",
  summary: "A gradient function does not return one value for each input of its op.",
  *check(name: string, registry: Registry) {
    const op = gatherOp(name, registry);
    for (const gradient of registry.get(gradients, name)) {
      const inputs = definitionFor(op, gradient)?.opDef.inputArg;
      if (!inputs || inputs.some(({ numberAttr, typeListAttr }) => numberAttr ?? typeListAttr)) continue;
      const wrong = (gradient.results ?? []).filter(({ count }) => count !== undefined && count !== inputs.length);
      // A function that serves several ops may choose its `return` by the op.
      if (wrong.length < (gradient.results?.length ?? 0) && isShared(gradient, registry)) continue;
      for (const { span, count = 0 } of wrong) {
        yield {
          op: name,
          at: gradient,
          span: span.file === gradient.span.file ? span : undefined,
          message:
            `${gradient.function} returns ${counted(count, "gradient")}, but ${name} has ${counted(inputs.length, "input")} ` +
            `(${listed(inputs.map((input) => input.name))}), so taking the gradient raises. An input without one gets None.`,
        };
      }
    }
  },
});

function isShared({ functionKey }: Gradient, registry: Registry): boolean {
  return functionKey !== undefined && registry.get(gradientFunctions, functionKey).length > 1;
}
