import type { SourceString } from "../../../core/text/source-string";
import { spanOf, tokensOf, type Code, type TokenRange } from "./code";
import { checkNesting } from "../limits";
import { closingAngle, findOutsideGroups, itemsIn, splitAtCommas } from "./lists";
import { integerValue, stringValue } from "../lex/literals";
import { readSignature, type Signature } from "./signature";

/** As much of a C++ expression as registrations need. Parentheses leave no trace. */
export type Expression = TokenRange &
  (
    | { readonly kind: "string"; readonly value: SourceString }
    | { readonly kind: "number"; readonly value: number }
    /** `a::b<T>::c<U>` has the path a, b, c. The type arguments are those of the last part that has any. */
    | { readonly kind: "name"; readonly path: readonly string[]; readonly typeArguments: readonly TokenRange[] }
    /** `object.name<T>` or `object->name`. `at` is the index of the name. */
    | {
        readonly kind: "member";
        readonly object: Expression;
        readonly name: string;
        readonly at: number;
        readonly typeArguments: readonly TokenRange[];
      }
    | { readonly kind: "call"; readonly callee: Expression; readonly args: readonly Expression[] }
    /** `{a, b}`, or `Type{a, b}`. */
    | { readonly kind: "braces"; readonly type: Expression | undefined; readonly items: readonly Expression[] }
    | { readonly kind: "unary"; readonly operator: string; readonly operand: Expression }
    | { readonly kind: "sum"; readonly left: Expression; readonly right: Expression }
    | { readonly kind: "lambda"; readonly signature: Signature }
    | { readonly kind: "unknown" }
  );

/** One link of `Head(…).First(…).Second<T>(…)`. Its range runs from its name to its closing parenthesis. */
export interface MethodCall extends TokenRange {
  readonly name: string;
  readonly typeArguments: readonly TokenRange[];
  readonly args: readonly Expression[];
}

const NONE: readonly TokenRange[] = [];
const UNARY_OPERATORS = new Set(["&", "*", "!", "-", "new"]);

/** The whole range as one expression, else `unknown`. */
export function parseExpression({ code, from, to }: TokenRange, depth = 0): Expression {
  const sum = parseSum(code, from, to, depth);
  return sum.to === to ? sum : { code, from, to, kind: "unknown" };
}

/** The first item after an opening bracket. Undefined where it has none, or is never closed. */
export function parseFirstItem(code: Code, open: number): Expression | undefined {
  const from = open + 1;
  const close = code.partner(open);
  if (close <= from) return undefined;
  const sum = parseSum(code, from, close, 1);
  if (sum.kind !== "unknown" && (sum.to === close || code.text(sum.to) === ",")) return sum;
  return parseExpression(code.range(from, findOutsideGroups(code.range(from, close), ",")), 1);
}

function parseSum(code: Code, from: number, end: number, depth: number): Expression {
  let left = parseOperand(code, from, end, depth);
  for (let terms = 1; left.to < end && code.text(left.to) === "+"; terms++) {
    const right = parseOperand(code, left.to + 1, end, depth + terms);
    left = { code, from, to: right.to, kind: "sum", left, right };
  }
  return left;
}

/** The longest name, literal or call chain that starts at `from`. A half-typed link is left out. */
export function parseOperand(code: Code, from: number, end = code.tokens.length, depth = 0): Expression {
  checkNesting(depth);
  const operator = code.text(from);
  if (from < end && UNARY_OPERATORS.has(operator)) {
    const operand = parseOperand(code, from + 1, end, depth + 1);
    return { code, from, to: operand.to, kind: "unary", operator, operand };
  }
  let result = parsePrimary(code, from, end, depth);
  for (let at = result.to; at < end && result.kind !== "unknown"; at = result.to) {
    const text = code.text(at);
    const items = text === "(" || (text === "{" && result.kind === "name") ? parseItems(code, at, depth) : undefined;
    if (items) {
      const to = code.after(at);
      result =
        text === "("
          ? { code, from, to, kind: "call", callee: result, args: items }
          : { code, from, to, kind: "braces", type: result, items };
    } else if (text === "." || text === "->") {
      const name = code.text(at + 1) === "template" ? at + 2 : at + 1;
      if (!code.isIdentifier(name)) break;
      const close = closingAngle(code, name + 1, end);
      const typeArguments = close < 0 ? NONE : splitAtCommas(code.range(name + 2, close));
      const to = Math.max(name, close) + 1;
      result = { code, from, to, kind: "member", object: result, name: code.text(name), at: name, typeArguments };
    } else {
      break;
    }
  }
  return result;
}

/** Splits `head.a(…).b(…)` into its head and its calls, in the order written. */
export function unchain(expression: Expression): { head: Expression; calls: MethodCall[] } {
  const calls: MethodCall[] = [];
  let head = expression;
  while (head.kind === "call" && head.callee.kind === "member") {
    const { name, at, typeArguments, object } = head.callee;
    calls.push({ code: head.code, from: at, to: head.to, name, typeArguments, args: head.args });
    head = object;
  }
  return { head, calls: calls.reverse() };
}

/** The last part of a name, or of the name that is called: `dispatch` for `torch::dispatch(…)`. */
export function nameOf(expression: Expression): string | undefined {
  const named = expression.kind === "call" ? expression.callee : expression;
  return named.kind === "name" ? named.path.at(-1) : undefined;
}

function parsePrimary(code: Code, from: number, end: number, depth: number): Expression {
  const token = from < end ? code.tokens[from] : undefined;
  if (token && (token.kind === "identifier" || token.text === "::")) return parseName(code, from, end);
  const unknown: Expression = { code, from, to: token ? code.after(from) : from, kind: "unknown" };
  if (!token) return unknown;
  if (token.kind === "string") {
    let to = from;
    while (to < end && code.tokens[to]?.kind === "string") to++;
    const range = code.range(from, to);
    const value = stringValue(tokensOf(range), spanOf(range));
    return value ? { code, from, to, kind: "string", value } : unknown;
  }
  if (token.kind !== "punctuator") {
    const value = Number(integerValue(token.text) ?? parseFloat(token.text));
    return Number.isNaN(value) ? unknown : { code, from, to: from + 1, kind: "number", value };
  }
  const { to } = unknown;
  if (to === from + 1) return unknown;
  if (token.text === "(") return { ...parseExpression(code.range(from + 1, to - 1), depth + 1), from, to };
  if (token.text === "{")
    return { code, from, to, kind: "braces", type: undefined, items: parseItems(code, from, depth) ?? [] };
  const signature = readSignature(code, to, undefined);
  return signature.body ? { code, from, to: signature.body.to, kind: "lambda", signature } : unknown;
}

function parseName(code: Code, from: number, end: number): Expression {
  const path: string[] = [];
  let typeArguments = NONE;
  let to = code.text(from) === "::" || code.text(from) === "typename" ? from + 1 : from;
  while (code.isIdentifier(to)) {
    path.push(code.text(to));
    const close = closingAngle(code, to + 1, end);
    if (close >= 0) typeArguments = splitAtCommas(code.range(to + 2, close));
    to = Math.max(to, close) + 1;
    if (to + 1 >= end || code.text(to) !== "::" || !code.isIdentifier(to + 1)) break;
    to++;
  }
  return path.length > 0 ? { code, from, to, kind: "name", path, typeArguments } : { code, from, to, kind: "unknown" };
}

function parseItems(code: Code, open: number, depth: number): Expression[] | undefined {
  // Most lists in a registration have one token.
  if (code.partner(open) === open + 2 && code.text(open + 1) !== ",")
    return [parseExpression(code.range(open + 1, open + 2), depth + 1)];
  return itemsIn(code, open)?.map((item) => parseExpression(item, depth + 1));
}
