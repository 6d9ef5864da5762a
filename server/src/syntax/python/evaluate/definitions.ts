import type { Expression } from "../parse/ast";
import { CallSite } from "./call";
import { Instance, PythonClass } from "./classes";
import { functionOf, syntaxOf } from "./functions";
import { definedName } from "../parse/names";
import type { Range, Statement } from "../parse/outline";
import { Scope } from "./scope";
import { UNKNOWN, type Value } from "../values/values";

const TRANSPARENT = /^\s*(staticmethod|classmethod)$/;

/** Runs a `def` or `class` statement with its decorators. */
export function define(statement: Statement, scope: Scope): Value {
  let value: Value = statement.keyword === "def" ? functionOf(statement, scope) : new PythonClass(statement, scope);
  if (value instanceof PythonClass && value.registers) scope.evaluation.runEffects(value.scope);
  for (const decorator of statement.decorators.toReversed()) value = decorate(value, decorator, statement, scope);
  return value;
}

function decorate(value: Value, range: Range, statement: Statement, scope: Scope): Value {
  const { evaluation, module } = scope;
  if (TRANSPARENT.test(module.slice(range))) return value;
  const syntax = module.decorator(range);
  const matters = evaluation.relevanceOf(module).hasWord(statement, range);
  if (!syntax && matters) evaluation.markUnparsed(scope, range);
  const decorator = syntax && (matters || isKnown(syntax, scope)) ? evaluation.evaluate(syntax, scope) : UNKNOWN;
  const argument = { value, span: module.span(definedName(module.text, statement)) };
  const span = module.span({ start: range.start - 1, end: range.end });
  const result = new CallSite(scope.here, span, { positional: [argument], keywords: new Map() }).passTo(decorator);
  if (result.kind !== "unknown") return result;
  if (value.kind === "native") return value.wrapped?.() ?? value;
  return value.kind === "function" ? { ...value, decorated: true } : value;
}

/** Whether a decorator that registers nothing is still one that a reader or the evaluator knows. */
function isKnown(decorator: Expression, scope: Scope): boolean {
  const callee = decorator.kind === "call" ? decorator.callee : decorator;
  const value =
    callee.kind === "name" || callee.kind === "attribute" ? scope.evaluation.evaluate(callee, scope) : UNKNOWN;
  return value.kind === "reference" && scope.evaluation.api.functionNamed(value.name) !== undefined;
}

/** Runs a function that no load-time call reaches, with its parameters unknown. */
export function runUncalled(statement: Statement, closure: Scope): void {
  const { evaluation, module } = closure;
  const named = definedName(module.text, statement);
  const scope = new Scope(evaluation, module, { owner: statement, parent: closure });
  const parameters = syntaxOf(statement, closure)?.parameters ?? [];
  for (const { name, default: written } of parameters) {
    // In `def enable(lib=aten_lib)`, the default is what nearly every caller gets.
    const isWord = written && evaluation.relevanceOf(module).hasWordInHeader(written);
    const usual = isWord ? closure.at(statement, () => evaluation.evaluate(written, closure)) : undefined;
    scope.given.set(name, usual?.kind === "native" ? usual : { ...UNKNOWN, parameterOf: module.span(named) });
  }

  const { owner, parent } = closure.options;
  const type = owner?.keyword === "class" ? parent?.once(owner)?.(definedName(module.text, owner).name) : undefined;
  if (type instanceof PythonClass && parameters[0]) {
    const kinds = type.decoratorsOf(named.name);
    const receiver = kinds.includes("classmethod") ? type : Instance.anyOf(type);
    if (!kinds.includes("staticmethod")) scope.given.set(parameters[0].name, receiver);
  }
  evaluation.runEffects(scope);
}
