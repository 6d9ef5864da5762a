import type { Span } from "../../../core/span";
import { stackOf } from "./flow";
import { identifiers } from "../parse/names";
import { codeIn } from "../parse/lines";
import { countBefore, statementsIn, outermostOf, ownerOf } from "../parse/outline";
import type { Holder } from "../reader";
import type { Place } from "./scope";

/** The variable of `name = call(…)`. */
export function holderOf(place: Place, call: Span): Holder | undefined {
  const { scope, statement } = place;
  if (statement?.keyword !== "") return undefined;
  const { module } = scope;
  const syntax = module.syntax(statement);
  if (syntax?.kind !== "assignment" || syntax.value.start !== call.start || syntax.value.end !== call.end) return;
  const [target, other] = syntax.targets;
  if (target?.kind !== "name" || other) return undefined;

  const holder = { name: target.name, statement: module.span(statement) };
  const owner = ownerOf(statement);
  if (owner?.keyword !== "def" || module.names(owner).outer.has(target.name)) return holder;

  const all = statementsIn(owner);
  const later = all.slice(countBefore(all, statement.end)).flatMap((each) => {
    const nested = ownerOf(each) !== owner;
    const decorators = each.decorators.map(({ start, end }) => ({ start: start - 1, end }));
    return [...decorators, each.head].map((range) => ({ span: module.span(range), nested }));
  });
  const outermost = outermostOf(owner);

  const globals = module.names(undefined).binders;
  const isEarlierGlobal = (name: string) =>
    !module.names(owner).binders.has(name) &&
    !scope.given.has(name) &&
    (globals.get(name)?.[0]?.end ?? Infinity) < outermost.start;
  const named = codeIn(module.text, call).replace(/\.\s*\w+|\w+\s*=/g, "");
  const movable =
    statement.parent === owner &&
    !globals.has(target.name) &&
    module.names(owner).binders.get(target.name)?.length === 1 &&
    identifiers(named).every(isEarlierGlobal);
  return { ...holder, local: { later, movable, isCalled: stackOf(place).some((each) => each.scope.options.call) } };
}
