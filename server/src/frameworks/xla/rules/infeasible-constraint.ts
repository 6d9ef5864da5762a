import { replacing, type Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { listed } from "../../../core/text/wording";
import { showValues, valuesAllowedFor } from "../../tensorflow/model/constraints";
import { definitionFor } from "../../tensorflow/model/op";
import type { OpDef } from "../../tensorflow/model/op-def";
import { macroPath } from "../../tensorflow/rules/wording";
import { spellValues } from "../../tensorflow/model/spell";
import type { Lowering } from "../model/facts";
import { ALLOWANCES, constraintsOn, outcomeOn, outcomesOf, targetsOf, united, type XlaOp } from "../model/op";
import { appending, ownSpan } from "./edits";

export const infeasibleConstraint = rule({
  code: "xla/infeasible-constraint",
  severity: "error",
  summary: "A lowering, its op and its backends share no type, so XLA makes no kernel.",
  *check(xlaOp: XlaOp, registry: Registry) {
    for (const lowering of xlaOp.lowerings) {
      const opDef = definitionFor(xlaOp.op, lowering)?.opDef;
      const targets = targetsOf(lowering, xlaOp);
      const types = xlaOp.backends.get(targets[0] ?? "");
      if (!opDef || !types || targets.some((device) => outcomeOn(device, lowering, xlaOp) !== "none")) continue;
      const attr = constraintsOn(types, lowering, opDef).find(({ values }) => values.length === 0)?.attr ?? "";
      yield {
        op: lowering.op,
        at: lowering,
        message: `${cause(attr, lowering, opDef, targets)} XLA makes no kernel, and compiling ${lowering.op} throws.`,
        fixes: () => fixes(attr, lowering, opDef, xlaOp, registry),
      };
    }
  },
});

function cause(attr: string, lowering: Lowering, opDef: OpDef, targets: readonly string[]): string {
  const allowed = valuesAllowedFor(attr, opDef);
  const wanted = united(lowering).get(attr);
  const path = macroPath(lowering);
  const types = `${attr} = ${listed(showValues({ kind: "type", values: wanted ?? allowed ?? [] }), "or") || "no type"}.${path && ` This lowering is from ${path}.`}`;
  if (wanted && allowed && !wanted.some((type) => allowed.includes(type)))
    return `${opDef.name} does not allow ${types}`;
  return `${listed(targets)} cannot take ${types}`;
}

function fixes(attr: string, lowering: Lowering, opDef: OpDef, xlaOp: XlaOp, registry: Registry): Fix[] {
  const kernelsOf = (changed: Lowering) => outcomesOf(changed, xlaOp).filter((outcome) => typeof outcome !== "string");

  const [constraint, ...repeats] = lowering.constraints.filter((each) => each.attr === attr);
  const [unlimited] = kernelsOf({
    ...lowering,
    constraints: lowering.constraints.filter((each) => each.attr !== attr),
  });
  const values = unlimited?.constraints.find((each) => each.attr === attr)?.values;
  const span = repeats.length === 0 ? ownSpan(lowering, constraint?.valueSpan, registry) : undefined;
  const retyped = values
    ? replacing("Change to the types that the op and the backend share", span, spellValues(values))
    : [];

  // The op's other lowerings would have to get the setting too.
  const isAlone = xlaOp.lowerings.length === 1;
  const allowed = valuesAllowedFor(attr, opDef);
  const allowances = [...ALLOWANCES].flatMap(([call, type]) => {
    const isMeant = (united(lowering).get(attr) ?? allowed)?.includes(type) && (allowed?.includes(type) ?? true);
    const helps =
      isAlone && isMeant && kernelsOf({ ...lowering, settings: [...lowering.settings, { call }] }).length > 0;
    const edits = helps ? appending(lowering, [call], registry) : undefined;
    return edits ? [{ title: `Add .${call}`, edits }] : [];
  });
  return [...retyped, ...allowances];
}
