import type { Branch, Flow } from "../../../core/scope";
import { pathOf, type Statement } from "../parse/outline";
import type { Place, Scope } from "./scope";
import { negated, type Test } from "../values/values";

/** The statements that are running, from the module or uncalled function down to this one. */
export function stackOf(place: Place): Place[] {
  const stack: Place[] = [];
  for (let each: Place | undefined = place; each; each = each.scope.options.from) stack.unshift(each);
  return stack;
}

export function flowAt(stack: readonly Place[]): Flow {
  const branches: Branch[] = [];
  const root = stack[0]?.scope;
  let body = root?.options.owner && idOf(root.options.owner, root);
  let isScoped = false;
  for (const { scope, statement } of stack) {
    for (const { arm, left } of choicesAt(scope, statement)) {
      branches.push({ choice: idOf(arm.arms?.[0] ?? arm, scope), arm: left ? -1 : pathOf(arm) });
    }
    if (scope.scopedBlocks.size === 0) continue;
    const block = [...scope.around(statement), statement].find((each) => each && scope.scopedBlocks.has(each));
    if (block && !isScoped) [body, isScoped] = [idOf(block, scope), true];
  }
  return { body, branches: branches.length > 0 ? branches : undefined };
}

export function testsAt(stack: readonly Place[]): Test[] {
  return stack.flatMap(({ scope, statement }) => [
    ...choicesAt(scope, statement).flatMap(({ arm, left }) =>
      left ? negated(scope.exits.get(arm)) : scope.choice(arm).tests,
    ),
    ...scope.around(statement).flatMap((outer) => suppressedBy(outer, scope)),
  ]);
}

/** `with contextlib.suppress(…)` is a `try` that catches those classes. */
function suppressedBy({ keyword, head }: Statement, { module }: Scope): Test[] {
  const classes = keyword === "with" && /\bsuppress\(([^)]*)\)/.exec(module.slice(head))?.[1]?.match(/\w+/g);
  if (!classes) return [];
  return [
    { name: "try", operands: classes.map((name) => ({ kind: "reference", name: `builtins.${name}` })), holds: true },
  ];
}

/** The undecided arms around a statement, and the earlier ones that would have left the scope. */
function choicesAt(scope: Scope, statement: Statement | undefined): { arm: Statement; left: boolean }[] {
  if (!statement?.parent && scope.exits.size === 0) return [];
  const around = scope.around(statement).filter((arm) => arm.arms && scope.choice(arm).taken === undefined);
  const exits = [...scope.exits.keys()].map((arm) => ({ arm, left: true }));
  return [...around.map((arm) => ({ arm, left: false })), ...exits].sort((a, b) => a.arm.start - b.arm.start);
}

/** Two runs of one statement, as in two calls of a wrapper, are two choices. */
function idOf(statement: Statement, scope: Scope): string {
  return `${scope.module.file}:${statement.start}:${scope.id}`;
}
