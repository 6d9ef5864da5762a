import type { Statement } from "../parse/outline";
import type { Choice, Scope } from "./scope";
import { itemsOf, negated, testsOf, truthOf, UNKNOWN, type Test, type Value } from "../values/values";

/** Whether an arm of an `if`, `try` or `match` runs. */
export function choose(arm: Statement, scope: Scope): Choice {
  const arms = arm.arms ?? [];
  if (arms[0]?.keyword === "try") return chooseTry(arm, arms, scope);
  if (arms[0]?.keyword !== "if") return { taken: undefined, tests: [] };

  let certain = true;
  const tests: Test[] = [];
  for (const earlier of arms.slice(0, arms.indexOf(arm))) {
    const condition = scope.condition(earlier);
    if (truthOf(condition) === true) return { taken: false, tests: [] };
    certain &&= truthOf(condition) === false;
    tests.push(...negated(testsOf(condition)));
  }
  if (arm.keyword === "else") return { taken: certain || undefined, tests };
  const condition = scope.condition(arm);
  const truth = truthOf(condition);
  return { taken: truth && (certain || undefined), tests: [...tests, ...testsOf(condition)] };
}

function chooseTry(arm: Statement, arms: readonly Statement[], scope: Scope): Choice {
  const handlers = arms.filter(({ keyword }) => keyword === "except");
  if (handlers.length === 0 || arm.keyword === "finally") return { taken: true, tests: [] };
  if (arm.keyword === "else") return { taken: undefined, tests: [] };
  const caught = (arm.keyword === "try" ? handlers : [arm]).flatMap((handler) => classesCaught(handler, scope));
  return { taken: undefined, tests: [{ name: arm.keyword, operands: caught, holds: true }] };
}

function classesCaught(handler: Statement, scope: Scope): readonly Value[] {
  if (scope.module.slice(handler.head) === "except") return [{ kind: "reference", name: "builtins.BaseException" }];
  const classes = scope.condition(handler);
  return classes.kind === "sequence" ? itemsOf(classes) : [classes];
}

/** The value in the header of an `if`, `elif` or `except`. */
export function conditionOf(arm: Statement, scope: Scope): Value {
  const syntax = scope.module.syntax(arm);
  return syntax ? scope.evaluation.evaluate(syntax.kind === "assignment" ? syntax.value : syntax, scope) : UNKNOWN;
}
