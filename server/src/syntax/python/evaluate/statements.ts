import type { Expression } from "../parse/ast";
import { importBindings } from "./attributes";
import { define } from "./definitions";
import { assign, evaluate } from "./expressions";
import { stackOf } from "./flow";
import { nameChanged } from "../parse/names";
import { isDefinition, isLoop, ownerOf, type Statement } from "../parse/outline";
import type { Bindings, Scope } from "./scope";
import { itemsOf, NONE, UNKNOWN, type Value } from "../values/values";

type Exit = "return" | "raise" | "break" | "continue";

/** One run through a function, class or module. */
interface Run {
  readonly scope: Scope;
  /** What it may return. Absent where only its effects count. */
  readonly results?: Value[];
  /** Where the last statement that may register something ends. */
  readonly end: number;
}

/** Runs one statement, without the block of an `if`, `try` or `with`. */
export function execute(statement: Statement, scope: Scope): Bindings | undefined {
  const { keyword } = statement;
  if (keyword === "import" || keyword === "from") return importBindings(statement, scope);
  if (isLoop(statement)) return runLoop(statement, scope, { scope, end: Infinity }).bindings;
  if (isDefinition(statement)) {
    const value = define(statement, scope);
    return () => value;
  }
  if (keyword !== "" && keyword !== "with" && keyword !== "del" && keyword !== "assert") return undefined;
  const syntax = syntaxOf(statement, scope);
  const names = new Map<string, Value>();
  const parts = keyword && syntax?.kind === "sequence" ? syntax.items.map(({ value }) => value) : [syntax];
  for (const part of parts) {
    const value = part ? evaluate(part.kind === "assignment" ? part.value : part, scope) : UNKNOWN;
    for (const target of part?.kind === "assignment" ? part.targets : []) {
      if (value.kind === "none") release(target, scope);
      assign(target, value, scope, names);
    }
    if (keyword === "del" && value.kind === "native" && part?.kind === "name") scope.evaluation.output.retire(value);
  }
  const { owner } = scope.options;
  for (const [name, value] of owner ? names : []) {
    if (scope.module.names(owner).outer.has(name))
      scope.evaluation.scopeOf(scope.module.file).assigned.set(name, value);
  }
  return (name) => names.get(name);
}

/** `name = None` lets go of an object as `del name` does. A clean-up function that nothing calls lets go of nothing. */
function release(target: Expression, scope: Scope): void {
  const { evaluation, module, cursor } = scope;
  if (target.kind !== "name" || !evaluation.relevanceOf(module).hasWord(cursor, target)) return;
  const owner = cursor && ownerOf(cursor);
  const isOuter = owner !== undefined && module.names(owner).outer.has(target.name);
  if (isOuter ? stackOf(scope.here)[0]?.scope.options.owner : owner?.keyword === "class") return;
  const held = scope.lookUp(target.name);
  if (held.kind === "native") evaluation.output.retire(held);
}

/** Runs what may register something. */
export function runEffects(scope: Scope): void {
  const { body } = scope.options.owner ?? scope.module.outline;
  const relevance = scope.evaluation.relevanceOf(scope.module);
  const last = body.findLast((statement) => relevance.mustRun(statement) || relevance.leadsOn(statement));
  runBlock(body, scope, { scope, end: scope.options.owner ? (last?.end ?? 0) : Infinity });
}

/** Runs a function for its result too. */
export function runBody(scope: Scope): Value {
  const results: Value[] = [];
  if (!runBlock(scope.options.owner?.body ?? [], scope, { scope, results, end: Infinity })) results.push(NONE);
  // Looking it up runs the assignments to its attributes.
  if (scope.given.has("self")) scope.lookUp("self");
  return results.length > 0 ? scope.evaluation.either(results) : UNKNOWN;
}

function syntaxOf(statement: Statement, scope: Scope): Expression | undefined {
  const { evaluation, module } = scope;
  const syntax = module.syntax(statement);
  if (!syntax && evaluation.relevanceOf(module).hasWord(statement, statement.head)) {
    evaluation.markUnparsed(scope, statement.head);
  }
  return syntax;
}

/** Tells how the block surely ends, if it never runs to its end. */
function runBlock(block: readonly Statement[], scope: Scope, run: Run): Exit | undefined {
  for (const statement of block) {
    scope.evaluation.step();
    if (!scope.options.from) scope.evaluation.noteProgress();
    const { arms } = statement;
    if ((arms && arms[0] !== statement) || !(arms ?? [statement]).some((each) => matters(each, scope, run))) continue;
    const exit = arms ? runArms(arms, scope, run) : runStatement(statement, scope, run);
    if (exit) return exit;
  }
  return undefined;
}

function matters(statement: Statement, scope: Scope, run: Run): boolean {
  const { evaluation, module } = scope;
  const relevance = evaluation.relevanceOf(module);
  if (relevance.mustRun(statement) || relevance.leadsOn(statement)) return true;
  if (isDefinition(statement)) return false;
  if (isExit(statement.keyword)) return run.results !== undefined || statement.start < run.end;
  // A loop is run once for all, so it must make its changes whether or not they are asked for.
  if (scope !== run.scope && nameChanged(module.text, statement) !== undefined) return true;
  // What raises stops the whole program, so a check that may raise changes nothing for the code after it.
  return statement.body.some((inner) => inner.keyword !== "raise" && matters(inner, scope, run));
}

function isExit(keyword: string): keyword is Exit {
  return keyword === "return" || keyword === "raise" || keyword === "break" || keyword === "continue";
}

function runStatement(statement: Statement, scope: Scope, run: Run): Exit | undefined {
  const { evaluation, module } = scope;
  const { keyword } = statement;
  const relevance = evaluation.relevanceOf(module);
  if (keyword === "return" && (run.results || relevance.mustRun(statement))) {
    const syntax = statement.head.end - statement.head.start > keyword.length ? syntaxOf(statement, scope) : null;
    const result = syntax ? scope.at(statement, () => evaluate(syntax, scope)) : syntax === null ? NONE : UNKNOWN;
    run.results?.push(result);
  }
  if (isExit(keyword)) return keyword;

  let exit: Exit | undefined;
  if (isLoop(statement)) {
    scope.once(statement, () => {
      const loop = runLoop(statement, scope, run);
      exit = loop.exit;
      return loop.bindings;
    });
  } else if (keyword === "def") {
    if (relevance.leadsOn(statement)) evaluation.readIfUncalled(statement, scope);
    if (relevance.mustRun(statement)) scope.once(statement);
  } else if (keyword === "with" || keyword === "match") {
    if (relevance.hasWord(statement, statement.head)) scope.once(statement);
    exit = runBlock(statement.body, scope, run);
  } else scope.once(statement);
  return exit;
}

function runArms(arms: readonly Statement[], scope: Scope, run: Run): Exit | undefined {
  const uncertain: [Statement, Exit | undefined][] = [];
  for (const arm of arms) {
    const { taken } = scope.choice(arm);
    const exit = taken === false ? undefined : runBlock(arm.body, scope, run);
    if (taken && exit) return exit;
    if (taken === undefined) uncertain.push([arm, exit]);
  }
  const isExhaustive = arms[0]?.keyword === "try" || (arms[0]?.keyword === "if" && arms.at(-1)?.keyword === "else");
  if (isExhaustive && uncertain.length > 0 && uncertain.every(([, exit]) => exit === "return" || exit === "raise")) {
    return "return";
  }
  for (const [arm, exit] of uncertain) {
    if (!exit || exit === "raise") continue;
    const left = exit === "continue" ? scope : run.scope;
    left.exits.set(arm, [...(left.exits.get(arm) ?? []).slice(-8), ...scope.choice(arm).tests]);
  }
  return undefined;
}

function runLoop(loop: Statement, scope: Scope, run: Run): { bindings: Bindings; exit?: Exit } {
  const syntax = loop.keyword === "for" ? syntaxOf(loop, scope) : undefined;
  const header = syntax?.kind === "assignment" ? syntax : undefined;
  const items = header ? itemsOf(evaluate(header.value, scope)) : [UNKNOWN];
  let last: Scope | undefined;
  let exit: Exit | undefined;
  const exitsBefore = run.scope.exits.size;
  for (const each of items) {
    // One unknown pass stands for the rest of a function's long loop that registers nothing.
    const isCutShort =
      last !== undefined &&
      run.scope.options.owner !== undefined &&
      scope.evaluation.isFruitless(scope.evaluation.relevanceOf(scope.module).mustRun(loop));
    const item = isCutShort ? UNKNOWN : each;
    const isSure = item.kind !== "unknown";
    last = scope.nested({ owner: loop, repeated: last !== undefined || !isSure });
    for (const target of header?.targets ?? []) assign(target, item, last, last.given);
    exit = runBlock(loop.body, last, run);
    if (!isSure) exit = undefined;
    if (isCutShort || (exit && exit !== "continue")) break;
  }
  if (run.scope.exits.size > exitsBefore) return { bindings: () => UNKNOWN, exit: undefined };
  return {
    bindings: (name) => (last ?? scope).at(last ? undefined : loop, () => (last ?? scope).lookUp(name)),
    exit: exit === "return" || exit === "raise" ? exit : undefined,
  };
}
