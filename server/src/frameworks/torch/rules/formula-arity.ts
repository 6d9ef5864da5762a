import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import type { Span } from "../../../core/span";
import { counted, listed } from "../../../core/text/wording";
import type { TorchOp } from "../model/op";
import { formulas, type Formula, type WrittenFunction } from "../read/python/facts";
import type { Schema } from "../schema";
import {
  beside,
  definitionsFor,
  isPositional,
  isShared,
  schemaNote,
  titled,
  type Definitions,
} from "./python-functions";

interface FormulaProblem {
  readonly span: Span;
  readonly message: string;
}

export const formulaArity = rule({
  code: "torch/arity-mismatch",
  severity: "error",
  summary: "A Python kernel, fake or autograd function cannot take what PyTorch calls it with.",
  *check(op: TorchOp, registry: Registry) {
    for (const formula of registry.get(formulas, op.name)) {
      const met = definitionsFor(op, formula);
      if (!met) continue;
      for (const { span, message } of formulaProblems(op.name, formula, met, registry))
        yield {
          op: op.name,
          at: formula,
          span: beside(formula, span),
          message,
          related: schemaNote(met.definitions[0]),
        };
    }
  },
});

export function formulaProblems(
  op: string,
  formula: Formula,
  { schemas }: Definitions,
  registry: Registry,
): FormulaProblem[] {
  const all = schemas.map((schema) =>
    schema.variadic ? [] : [...backwardProblems(op, formula, schema), ...setupProblems(op, formula, schema, registry)],
  );
  return all.every((problems) => problems.length > 0) ? (all[0] ?? []) : [];
}

/** PyTorch passes `ctx`, and then one gradient for each result. */
function backwardProblems(op: string, { backward }: Formula, { returns }: Schema): FormulaProblem[] {
  if (!backward) return [];
  const positional = backward.parameters.filter(isPositional);
  const [needed, most] = [positional.filter((each) => each.default === undefined).length - 1, positional.length - 1];
  if (needed <= returns.length && (most >= returns.length || takesRest(backward, "*"))) return [];
  const taken = counted(Math.max(0, needed > returns.length ? needed : most), "gradient");
  const message = `The ${titled("backward formula", backward.name)} takes ${taken} after ctx, but ${op} has ${counted(returns.length, "result")}. backward() raises a TypeError.`;
  return [{ span: backward.nameSpan, message }];
}

/** PyTorch passes all of `setup_context`'s arguments by keyword, so their names matter. */
function setupProblems(op: string, { setup }: Formula, schema: Schema, registry: Registry): FormulaProblem[] {
  if (!setup) return [];
  const inputs = schema.arguments.filter(({ keywordOnly }) => !keywordOnly).length;
  const passed = ["ctx", "inputs", ...(inputs < schema.arguments.length ? ["keyword_only_inputs"] : []), "output"];
  const named = setup.parameters.filter(({ kind }) => kind === "ordinary" || kind === "keyword-only");
  const lacking = takesRest(setup, "**") ? [] : passed.filter((name) => !named.some((each) => each.name === name));
  const surplus = setup.parameters
    .filter((each) => !each.kind.startsWith("*") && each.default === undefined)
    .filter((each) => !named.includes(each) || !passed.includes(each.name));
  const outcome = "a call that needs a gradient raises";
  const subject = `The ${titled("setup_context", setup.name === "setup_context" ? "_" : setup.name)} of ${op}`;
  if (lacking.length + surplus.length > 0) {
    const fault =
      lacking.length > 0
        ? `has no parameter ${listed(lacking, "or")}`
        : `needs ${listed(surplus.map(({ name }) => name))}`;
    return [
      {
        span: setup.nameSpan,
        message: `${subject} ${fault}. PyTorch passes ${listed(passed)} by keyword, so ${outcome} a TypeError.`,
      },
    ];
  }
  const wrong = setup.unpackings.filter(({ names, takesRest }) => (takesRest ? names > inputs : names !== inputs));
  if (wrong.length < setup.unpackings.length && (setup.isNested || isShared(setup, registry))) return [];
  return wrong.map(({ span, names }) => ({
    span,
    message: `${subject} unpacks inputs into ${counted(names, "name")}, but the op has ${counted(inputs, "positional argument")}. So ${outcome} a ValueError.`,
  }));
}

function takesRest({ parameters }: WrittenFunction, stars: "*" | "**"): boolean {
  return parameters.some(({ kind }) => kind === stars);
}
