import { editableSpan } from "../../../core/text/source-string";
import type { Clause, Expression, ExpressionOf, Item } from "../parse/ast";
import { attributeOf, surelyRuns } from "./attributes";
import { CallSite, type Arguments } from "./call";
import { Instance, superOf } from "./classes";
import { integerOf } from "../values/builtins";
import { dictionaryOf, distinct, extend, itemAt, setEntry, sliceOf, update } from "../values/containers";
import { functionOf } from "./functions";
import { topPackage } from "../parse/imports";
import { operate } from "../values/operators";
import type { Argument } from "../reader";
import type { Scope } from "./scope";
import { joined, stringOf } from "../values/strings";
import {
  booleanOf,
  itemsOf,
  NONE,
  outcomeOf,
  sequenceOf,
  testsOf,
  truthOf,
  unknownFrom,
  UNKNOWN,
} from "../values/values";
import type { Unknown, Value } from "../values/values";

const MAPPING = new Set(["map", "starmap"]);

export function evaluate(expression: Expression, scope: Scope): Value {
  scope.evaluation.step();
  const inner = (part: Expression) => scope.evaluation.evaluate(part, scope);
  const { module } = scope;
  switch (expression.kind) {
    case "name":
      return scope.lookUp(expression.name);
    case "constant":
      return expression.value;
    case "string":
      return joined(
        expression.parts.map((part) => ("kind" in part ? inner(part) : stringOf(part))),
        module.span(expression),
      );
    case "attribute":
      return attribute(inner(expression.object), expression, scope);
    case "subscript":
      return subscript(inner(expression.object), expression.items, inner);
    case "call":
      return orLibrary(call(expression, scope), expression, scope);
    case "sequence": {
      const sequence = { ...sequenceOf([]), mutable: expression.mutable };
      for (const { value, spread } of expression.items) {
        if (spread) extend(sequence, inner(value));
        else sequence.items.push(inner(value));
      }
      return expression.isSet ? sequenceOf(distinct(sequence.items), sequence.open) : sequence;
    }
    case "dictionary": {
      const dictionary = dictionaryOf([]);
      for (const { key, value } of expression.entries) {
        if (key) setEntry(dictionary, inner(key), inner(value));
        else update(dictionary, inner(value));
      }
      return dictionary;
    }
    case "comprehension":
      return comprehension(expression, scope);
    case "operation":
      return operation(expression, scope);
    case "function":
      return functionOf(expression, scope);
    default:
      for (const part of expression.kind === "other" ? expression.parts : []) evaluateForEffect(part, scope);
      return UNKNOWN;
  }
}

/** Gives each name in the target its value, and stores into attributes and items. */
export function assign(target: Expression, value: Value, scope: Scope, names: Map<string, Value>): void {
  if (target.kind === "name") {
    names.set(target.name, value);
  } else if (target.kind === "sequence") {
    const star = target.items.findIndex(({ spread }) => spread);
    const number = (index: number): Value => ({ kind: "number", value: index });
    for (const [index, item] of target.items.entries()) {
      const fromEnd = index - target.items.length;
      const rest = () => sliceOf(value, number(index), fromEnd === -1 ? NONE : number(fromEnd + 1));
      const part = item.spread ? rest() : itemAt(value, number(star >= 0 && index > star ? fromEnd : index));
      assign(item.value, part, scope, names);
    }
  } else if (target.kind === "attribute") {
    const object = evaluate(target.object, scope);
    if (object instanceof Instance) object.store(target.name, value, surelyRuns(scope));
  } else if (target.kind === "subscript" && target.items[0]) {
    const object = evaluate(target.object, scope);
    if (object.kind === "dictionary") setEntry(object, evaluate(target.items[0], scope), value);
    else if (object.kind === "sequence") object.items.fill(UNKNOWN);
  }
}

/** Most of a statement that holds a registration is of no interest, and following it would cost the whole file. */
function evaluateForEffect(expression: Expression, scope: Scope): Value {
  const matters = scope.evaluation.relevanceOf(scope.module).hasWord(scope.cursor, expression);
  const isPlain = expression.kind === "name" || expression.kind === "string";
  return matters || isPlain ? scope.evaluation.evaluate(expression, scope) : UNKNOWN;
}

function attribute(object: Value, { name, end }: ExpressionOf<"attribute">, scope: Scope): Value {
  return attributeOf(object, name, scope, scope.module.span({ start: end - name.length, end }));
}

function subscript(object: Value, items: readonly Expression[], inner: (part: Expression) => Value): Value {
  const [first] = items;
  if (first?.kind === "slice") {
    return sliceOf(object, first.from ? inner(first.from) : NONE, first.to ? inner(first.to) : NONE);
  }
  if (object.kind === "reference" && /^(typing|builtins|collections)/.test(object.name)) {
    return { kind: "generic", base: object.name, items: items.map(inner) };
  }
  return first && items.length === 1 ? itemAt(object, inner(first)) : unknownFrom([object]);
}

function call(expression: ExpressionOf<"call">, scope: Scope): Value {
  const { evaluation, module } = scope;
  const { callee: written, items } = expression;
  const object = written.kind === "attribute" ? evaluation.evaluate(written.object, scope) : undefined;
  const callee =
    written.kind === "attribute" && object ? attribute(object, written, scope) : evaluation.evaluate(written, scope);
  const site = (valueOf = evaluate) =>
    new CallSite(scope.here, module.span(expression), argumentsOf(items, scope, valueOf));

  const digits = isMapOfInt(expression) ? items[1]?.value : undefined;
  if (digits) return sequenceOfIntegers(evaluation.evaluate(digits, scope));
  if (callee.kind === "function" || callee.kind === "native") return asking(site(), callee);
  if (callee.kind === "reference") {
    const { api } = evaluation;
    if (api.functionNamed(callee.name) || api.readersOfWrapper(callee.name).length > 0) return site().passTo(callee);
    if (callee.name === "builtins.super") return superOf(scope);
    if (callee.name === "builtins.hasattr" || callee.name === "builtins.getattr") return reflect(callee.name, site());
  }
  if (written.kind !== "attribute" || !evaluation.api.attributes.has(written.name)) {
    const outside = site(evaluateForEffect);
    if (callee.kind === "reference" && !evaluation.api.knows(topPackage(callee.name))) giveAway(outside);
    callBack(outside, "name" in written && MAPPING.has(written.name));
    return asking(outside, callee);
  }
  const stray = site();
  for (const reader of evaluation.api.readers) reader.strayMethod?.(written.name, stray, object ?? UNKNOWN);
  return unknownFrom([callee]);
}

/** As in `map(int, torch.__version__.split(".")[:2])`. */
function isMapOfInt({ callee, items: [first, ...rest] }: ExpressionOf<"call">): boolean {
  const isNamed = (part: Expression | undefined, name: string) => part?.kind === "name" && part.name === name;
  return isNamed(callee, "map") && isNamed(first?.value, "int") && rest.length === 1;
}

function sequenceOfIntegers(texts: Value): Value {
  return texts.kind === "sequence" ? sequenceOf(texts.items.map(integerOf), texts.open) : unknownFrom([texts]);
}

/** Projects load a library of ops through loaders of their own, as in `LazySO("ops.so")`. */
function orLibrary(result: Value, { items: [first] }: ExpressionOf<"call">, scope: Scope): Value {
  const isOpaque = result.kind === "unknown" || (result instanceof Instance && !result.type.registers);
  if (!isOpaque || first?.value.kind !== "string") return result;
  return scope.evaluation.api.libraryLoadedBy(scope.module.slice(first.value).slice(1, -1)) ?? result;
}

function giveAway(site: CallSite): void {
  for (const { value } of [...site.positional, ...site.keywords.values()]) {
    if (value.kind === "native") value.givenAway?.(site);
  }
}

/**
 * Code that is not followed may call a registering method with anything, as `map(lib.define, schemas)` does.
 * Any other function is taken to be called only by `map` and its like, since most callbacks run later or elsewhere.
 */
function callBack({ at, positional, keywords }: CallSite, isMapping: boolean): void {
  for (const [index, { value, span }] of [...positional, ...keywords.values()].entries()) {
    if (!(isMapping && index === 0) && !(value.kind === "native" && value.registersIfCalled)) continue;
    new CallSite(at, span, { positional: [{ value: UNKNOWN, span }], keywords: new Map(), more: UNKNOWN }).passTo(
      value,
    );
  }
}

/** An unknown result may be the answer to a question about the strings that the call is given. */
function asking(site: CallSite, callee: Value): Value {
  const result = site.passTo(callee);
  if (result.kind !== "unknown" || result.tests?.length) return result;
  const operands = site.positional.map(({ value }) => value).filter(({ kind }) => kind === "string");
  const madeBy = callee.kind === "reference" ? callee.name : undefined;
  return operands.length > 0 ? { ...result, madeBy, tests: outcomeOf("call", operands).tests } : result;
}

function argumentsOf(items: readonly Item[], scope: Scope, valueOf: typeof evaluate): Arguments {
  const positional: Argument[] = [];
  const keywords = new Map<string, Argument>();
  let more: Unknown | undefined;
  for (const item of items) {
    const value = scope.evaluation.deeper(() => valueOf(item.value, scope));
    const span = scope.module.span(item.value);
    if (item.keyword !== undefined) keywords.set(item.keyword, { value, span });
    else if (!item.spread && !more) positional.push({ value, span });
    else if (item.spread === "*" && value.kind === "sequence" && !value.open && !more) {
      for (const each of value.items) positional.push({ value: each, span });
    } else if (item.spread === "**" && value.kind === "dictionary" && !value.open) {
      for (const [key, each] of value.entries) {
        if (key.kind === "string") keywords.set(key.text.value, { value: each, span });
      }
    } else more ??= unknownFrom([value]);
  }
  return { positional, keywords, more };
}

/** `hasattr` and `getattr`. All of an API that a reader knows is taken to be installed, but for what the user's release lacks. */
function reflect(name: string, site: CallSite): Value {
  const [object = UNKNOWN, key = UNKNOWN, fallback] = site.positional.map(({ value }) => value);
  const { scope } = site.at;
  const value =
    key.kind === "string" ? attributeOf(object, key.text.value, scope, editableSpan(key.text)) : unknownFrom([key]);
  if (value.kind === "reference" && isLacking(value.name, scope))
    return name === "builtins.hasattr" ? booleanOf(false) : (fallback ?? UNKNOWN);
  const exists =
    value.kind === "reference" ? !!scope.evaluation.api.functionNamed(value.name) : value.kind !== "unknown";
  if (name === "builtins.getattr" && (exists || !fallback)) return value;
  return exists ? booleanOf(true) : outcomeOf("hasattr", [object, key]);
}

function isLacking(name: string, { evaluation: { api, project } }: Scope): boolean {
  const reader = api.functionNamed(name) && api.readers.find((each) => each.lacks && each.package === topPackage(name));
  const version = reader && project.files.versionOf(reader.package);
  return version !== undefined && reader?.lacks?.(name, version) === true;
}

function operation(expression: ExpressionOf<"operation">, scope: Scope): Value {
  const { evaluation } = scope;
  const inner = (part: Expression) => evaluation.evaluate(part, scope);
  const { operator, operands } = expression;
  const [first, second, third] = operands;
  if (operator === "if" && first && second && third) {
    const truth = truthOf(inner(second));
    return truth === undefined ? evaluation.either([inner(first), inner(third)]) : inner(truth ? first : third);
  }
  if ((operator !== "and" && operator !== "or") || !first || !second) {
    return operate(operator, operands.map(inner), scope.module.span(expression));
  }
  const left = inner(first);
  const truth = truthOf(left);
  if (truth !== undefined) return truth === (operator === "or") ? left : inner(second);
  const right = inner(second);
  if (operator === "and" && truthOf(right) === false) return right;
  return { ...unknownFrom([left, right]), tests: [left, right].flatMap(testsOf) };
}

function comprehension({ clauses, key, value, isSet }: ExpressionOf<"comprehension">, outer: Scope): Value {
  const results: [Value, Value][] = [];
  let open = false;
  const visit = ([clause, ...rest]: readonly Clause[], scope: Scope): void => {
    if (!clause) return void results.push([key ? evaluate(key, scope) : NONE, evaluate(value, scope)]);
    const source = scope.evaluation.evaluate(clause.value, scope);
    if (!clause.target) {
      open ||= truthOf(source) === undefined;
      if (truthOf(source) !== false) scope.evaluation.deeper(() => visit(rest, scope));
      return;
    }
    for (const item of itemsOf(source)) {
      const pass = scope.nested();
      open ||= item.kind === "unknown" && !item.parameterOf;
      assign(clause.target, item, pass, pass.given);
      pass.at(scope.cursor, () => visit(rest, pass));
    }
  };
  visit(clauses, outer);
  if (key) return dictionaryOf(results, open);
  const items = results.map(([, item]) => item);
  return sequenceOf(isSet ? distinct(items) : items, open);
}
