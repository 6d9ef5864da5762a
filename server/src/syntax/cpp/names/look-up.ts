import { ensure } from "../../../core/collections";
import type { Code, TokenRange } from "../parse/code";
import { declarationAt, type Declaration } from "../parse/declaration";

interface NameBinding {
  readonly at: number;
  readonly declaration: Declaration | undefined;
}

/** Anything that is declared in namespaces and classes, outermost first. */
interface Scoped {
  readonly scope: readonly string[];
}

const bindingsByName = () => new Map<string, readonly NameBinding[]>();
const MOST_IMPORT_STEPS = 8;

/**
 * What a name means at a place: a local variable, else the declarations in the unit's own file, else those in the
 * nearest header that has any. Several are overloads, or a declaration with its definition. None means unknown.
 */
export function lookUp(path: readonly string[], at: TokenRange, steps = 0): readonly Declaration[] {
  const name = path.at(-1) ?? "";
  const local = path.length === 1 ? lookUpLocal(name, at) : undefined;
  if (local) return local;

  const scope = at.code.scopeAt(at.from);
  let best: Match<Declaration> | undefined;
  for (const code of codesToSearch(at.code, name, [...scope, ...path.slice(0, -1)])) {
    const match = bestMatch(declarationsOf(code, name), path, scope, at.code);
    if (match && (!best || match.rank > best.rank)) best = match;
    // Only a header's namespace around the place itself could hide what was found.
    if (best && (code === at.code || best.rank >= scope.length)) break;
  }
  const [first] = best?.declarations ?? [];
  if (first?.kind !== "import") return best?.declarations ?? [];
  return steps < MOST_IMPORT_STEPS && first.path.length > 1 ? lookUp(first.path, first, steps + 1) : [];
}

/** Those of the candidates for a name that it means within `scope` of the code. */
export function visibleFrom<T extends Scoped>(
  code: Code,
  candidates: readonly T[],
  path: readonly string[],
  scope: readonly string[],
): readonly T[] {
  return bestMatch(candidates, path, scope, code)?.declarations ?? [];
}

/** What a name means within `scope`, by the code's own declarations. No header is searched. */
export function declaredIn(code: Code, path: readonly string[], scope: readonly string[]): readonly Declaration[] {
  return visibleFrom(code, declarationsOf(code, path.at(-1) ?? ""), path, scope);
}

/** The declaration that has the value or body, which may stand in a source file beside the declaring header. */
export function definitionOf(declarations: readonly Declaration[]): Declaration | undefined {
  const own = declarations.filter(isDefinition);
  const [first] = declarations;
  if (own.length > 0 || !first) return own.length === 1 ? own[0] : undefined;
  const name = first.code.text(first.from);
  const scope = first.scope.join("::");
  const defines = (each: Declaration) => isDefinition(each) && each.scope.join("::") === scope;
  for (const code of first.code.unit.companionsOf(first.code.tokens[first.from]?.file ?? "", name)) {
    const found = declarationsOf(code, name).filter(defines);
    if (found.length > 0) return found.length === 1 ? found[0] : undefined;
  }
  return undefined;
}

function isDefinition(declaration: Declaration): boolean {
  if (declaration.kind === "function") return declaration.signature.body !== undefined;
  return declaration.kind !== "variable" || declaration.initializer !== undefined;
}

function* codesToSearch(code: Code, name: string, classes: readonly string[]): Iterable<Code> {
  yield code;
  for (const header of code.unit.headersDeclaring(name, classes)) if (header !== code) yield header;
}

/** Undefined where the name is not local. Empty where it is, but may hold anything: a parameter, or assigned again. */
export function lookUpLocal(name: string, { code, from }: TokenRange): readonly Declaration[] | undefined {
  const body = code.functionAround(from);
  if (body < 0) return undefined;
  const bindings = bindingsOf(code, name);
  if (bindings.length === 0) return undefined;
  let headStart = body;
  while (headStart > 0 && !/^[;{}]$/.test(code.text(headStart - 1))) headStart--;
  const last = bindings.findLast(({ at, declaration }) => {
    const parent = code.parent(at);
    if (at < headStart || at >= from || (at < body && code.text(parent) !== "(")) return false;
    return !declaration || code.partner(parent) < 0 || from < code.partner(parent);
  });
  return last && (last.declaration ? [last.declaration] : []);
}

/** The places that give the name a value. A parameter or an assignment has no declaration to evaluate. */
function bindingsOf(code: Code, name: string): readonly NameBinding[] {
  return ensure(code.derived(bindingsByName), name, () =>
    code.uses(name).flatMap((at) => {
      const declaration = declarationAt(code, at);
      const isAssigned = code.text(at + 1) === "=" && !/^(?:\.|->)$/.test(code.text(at - 1));
      const isParameter = code.text(code.parent(at)) === "(" && isParameterName(code, at);
      return declaration || isAssigned || isParameter ? [{ at, declaration }] : [];
    }),
  );
}

function isParameterName(code: Code, index: number): boolean {
  const followsType =
    code.isIdentifier(index - 1) || (/^[>*&]$/.test(code.text(index - 1)) && !/^[(,]$/.test(code.text(index - 2)));
  return followsType && /^[,):]$/.test(code.text(index + 1));
}

function declarationsOf(code: Code, name: string): readonly Declaration[] {
  return bindingsOf(code, name).flatMap(({ at, declaration }) => (code.functionAround(at) < 0 && declaration) || []);
}

/** The parts of the names in `using namespace` directives. */
function namespacesUsedIn(code: Code): ReadonlySet<string> {
  const names = new Set<string>();
  for (const use of code.uses("using")) {
    if (code.text(use + 1) !== "namespace") continue;
    for (let at = use + 2; code.isIdentifier(at) || code.text(at) === "::"; at++) names.add(code.text(at));
  }
  return names;
}

interface Match<T> {
  /** How many of the scopes around the place the declarations share; -1 through `using namespace`. */
  readonly rank: number;
  readonly declarations: T[];
}

function bestMatch<T extends Scoped>(
  candidates: readonly T[],
  path: readonly string[],
  scope: readonly string[],
  code: Code,
): Match<T> | undefined {
  let best: Match<T> | undefined;
  for (const candidate of candidates) {
    const split = candidate.scope.length - (path.length - 1);
    if (split < 0 || candidate.scope.slice(split).some((name, at) => name !== path[at])) continue;
    const outer = candidate.scope.slice(0, split);
    const encloses = outer.every((name, at) => name === scope[at]);
    if (!encloses && !outer.every((name) => scope.includes(name) || code.derived(namespacesUsedIn).has(name))) continue;
    const rank = encloses ? outer.length : -1;
    if (rank === best?.rank) best.declarations.push(candidate);
    else if (!best || rank > best.rank) best = { rank, declarations: [candidate] };
  }
  return best;
}
