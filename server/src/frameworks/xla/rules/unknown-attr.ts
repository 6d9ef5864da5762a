import { replacing } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { definitionFor } from "../../tensorflow/model/op";
import { typeAttrsOf } from "../../tensorflow/model/op-def";
import { explainUnknownAttr, freeAttrs } from "../../tensorflow/rules/unknown-attr";
import { outcomesOf, type XlaOp } from "../model/op";
import { deleting, ownSpan } from "./edits";

export const unknownAttr = rule({
  code: "xla/unknown-attr",
  severity: "error",
  summary: "A lowering constrains a name that is no type attr of its op.",
  *check(xlaOp: XlaOp, registry: Registry) {
    for (const lowering of xlaOp.lowerings) {
      const opDef = definitionFor(xlaOp.op, lowering)?.opDef;
      if (!opDef) continue;
      for (const constraint of lowering.constraints) {
        if (typeAttrsOf(opDef).some(({ name }) => name === constraint.attr)) continue;
        const isFeasibleOn = (attr: string) => {
          const changed = {
            ...lowering,
            constraints: lowering.constraints.map((each) => (each === constraint ? { ...each, attr } : each)),
          };
          return outcomesOf(changed, xlaOp).some((outcome) => outcome !== "none");
        };
        yield {
          op: lowering.op,
          at: lowering,
          message: `${explainUnknownAttr(constraint, opDef)} The first XLA compilation, of any op, aborts the process.`,
          fixes: () => {
            const span = ownSpan(lowering, constraint.attrSpan, registry);
            const edits = deleting(lowering, [constraint.callSpan], registry);
            return [
              ...freeAttrs(constraint, lowering, opDef)
                .filter(isFeasibleOn)
                .flatMap((attr) => replacing(`Change to ${attr}`, span, attr)),
              ...(edits ? [{ title: "Remove the constraint", edits }] : []),
            ];
          },
        };
      }
    }
  },
});
