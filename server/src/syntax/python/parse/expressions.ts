import type { Clause, Entry, Expression, Item, ParameterSyntax } from "./ast";
import { numberOf } from "./literals";
import { NONE, type Value } from "../values/values";
import { parseStrings } from "./strings";
import { InvalidSyntax, type Tokens } from "./tokens";

/** From the weakest. An empty level is that of a prefix operator. */
const LEVELS = ["or", "and", "", "< > == != <= >= in not is", "|", "^", "&", "<< >>", "+ -", "* / // % @", "", "**"];
const PRECEDENCE = new Map(LEVELS.flatMap((level, rank) => level.split(" ").map((mark) => [mark, rank] as const)));
PRECEDENCE.delete("");
const [NOT, COMPARISON, BITWISE, SIGN] = [2, 3, 4, 10];

const CONSTANTS = new Map<string, Value>([
  ["None", NONE],
  ["True", { kind: "boolean", value: true }],
  ["False", { kind: "boolean", value: false }],
  ["...", { kind: "reference", name: "builtins.Ellipsis" }],
]);
const ENDS_LIST = new Set(["", ")", "]", "}", "=", ":", "!", "in"]);

/** One expression, or a tuple without parentheses. */
export function parseList(tokens: Tokens, element = parseElement): Expression {
  const { start } = tokens;
  const first = parseItem(tokens, element);
  if (!tokens.at(",") && !first.spread) return first.value;
  const items = [first];
  while (tokens.accept(",") && !ENDS_LIST.has(tokens.text)) items.push(parseItem(tokens, element));
  return { kind: "sequence", items, mutable: false, start, end: tokens.previousEnd };
}

/** What `for` binds, up to its `in`. */
export function parseTargets(tokens: Tokens): Expression {
  return parseList(tokens, parseBitwise);
}

/** An expression with what may follow it in brackets or a header: `:= value` or `as target`. */
function parseElement(tokens: Tokens): Expression {
  const { start } = tokens;
  const value = parseExpression(tokens);
  if (value.kind === "name" && tokens.accept(":=")) return parseExpression(tokens);
  if (!tokens.accept("as")) return value;
  return { kind: "assignment", targets: [parseBitwise(tokens)], value, start, end: tokens.previousEnd };
}

export function parseExpression(tokens: Tokens): Expression {
  tokens.nest(1);
  const expression = tokens.at("lambda")
    ? parseLambda(tokens)
    : tokens.at("yield")
      ? parseYield(tokens)
      : parseConditional(tokens);
  tokens.nest(-1);
  return expression;
}

function parseConditional(tokens: Tokens): Expression {
  const { start } = tokens;
  const value = parseOperation(tokens, 0);
  if (!tokens.accept("if")) return value;
  const condition = parseOperation(tokens, 0);
  tokens.expect("else");
  return operation("if", [value, condition, parseExpression(tokens)], start, tokens);
}

function parseYield(tokens: Tokens): Expression {
  const { start } = tokens;
  tokens.advance();
  const parts = tokens.accept("from") || !ENDS_LIST.has(tokens.text) ? [parseList(tokens)] : [];
  return { kind: "other", parts, start, end: tokens.previousEnd };
}

function parseLambda(tokens: Tokens): Expression {
  const { start } = tokens;
  tokens.advance();
  const listStart = tokens.start;
  const parameters = parseParameters(tokens, ":");
  const list = tokens.previousEnd > listStart ? { start: listStart, end: tokens.previousEnd } : undefined;
  tokens.expect(":");
  return { kind: "function", parameters, list, body: parseExpression(tokens), start, end: tokens.previousEnd };
}

/** Up to `closer`, which it leaves. */
export function parseParameters(tokens: Tokens, closer: ":" | ")"): ParameterSyntax[] {
  let parameters: ParameterSyntax[] = [];
  let kind: ParameterSyntax["kind"] = "ordinary";
  while (!tokens.at(closer)) {
    const stars = parseStars(tokens);
    if (tokens.accept("/")) {
      parameters = parameters.map((each) => ({ ...each, kind: "positional-only" }));
    } else if (stars !== "*" || !tokens.at(",")) {
      const { start, end } = tokens;
      const name = tokens.name();
      const annotation = closer === ")" && tokens.accept(":") ? parseStarred(tokens) : undefined;
      const value = tokens.accept("=") ? parseExpression(tokens) : undefined;
      parameters.push({ name, kind: stars ?? kind, start, end, annotation, default: value });
    }
    if (stars) kind = "keyword-only";
    if (!tokens.accept(",")) break;
  }
  return parameters;
}

function parseBitwise(tokens: Tokens): Expression {
  return parseOperation(tokens, BITWISE);
}

/** An operand with the operators that bind at least as tightly as `level`. */
function parseOperation(tokens: Tokens, level: number): Expression {
  const { start } = tokens;
  let left = parseUnary(tokens, level);
  let links = 0;
  for (let own; (own = PRECEDENCE.get(tokens.text) ?? -1) >= level; links++) {
    tokens.nest(1);
    left =
      own === COMPARISON
        ? parseComparison(tokens, left, start)
        : operation(tokens.advance(), [left, parseOperation(tokens, own > SIGN ? SIGN : own + 1)], start, tokens);
  }
  tokens.nest(-links);
  return left;
}

function parseComparison(tokens: Tokens, first: Expression, start: number): Expression {
  const operators: string[] = [];
  const operands = [first];
  while (PRECEDENCE.get(tokens.text) === COMPARISON) {
    const operator = tokens.advance();
    if (operator === "not") tokens.expect("in");
    operators.push(operator === "not" ? "not in" : operator === "is" && tokens.accept("not") ? "is not" : operator);
    operands.push(parseBitwise(tokens));
  }
  return operation(operators.join(" "), operands, start, tokens);
}

function parseUnary(tokens: Tokens, level: number): Expression {
  const { start, text } = tokens;
  const isSign = text === "-" || text === "+" || text === "~" || text === "await";
  if (!isSign && (text !== "not" || level > NOT)) return parsePostfix(tokens);
  tokens.advance();
  tokens.nest(1);
  const operand = parseOperation(tokens, isSign ? SIGN : NOT);
  tokens.nest(-1);
  if (text === "await") return { kind: "other", parts: [operand], start, end: tokens.previousEnd };
  return operation(text, [operand], start, tokens);
}

function operation(operator: string, operands: Expression[], start: number, tokens: Tokens): Expression {
  return { kind: "operation", operator, operands, start, end: tokens.previousEnd };
}

function parsePostfix(tokens: Tokens): Expression {
  const { start } = tokens;
  let object = parseAtom(tokens);
  for (let links = 0; ; links++) {
    if (tokens.accept(".")) {
      object = { kind: "attribute", object, name: tokens.name(), start, end: tokens.previousEnd };
    } else if (tokens.at("(")) {
      object = { kind: "call", callee: object, items: parseArguments(tokens), start, end: tokens.previousEnd };
    } else if (tokens.accept("[")) {
      const items = parseRest(tokens, parseIndex(tokens), "]", parseIndex);
      object = { kind: "subscript", object, items, start, end: tokens.previousEnd };
    } else {
      tokens.nest(-links);
      return object;
    }
    tokens.nest(1);
  }
}

/** With their parentheses. */
export function parseArguments(tokens: Tokens): Item[] {
  const { start } = tokens;
  tokens.expect("(");
  if (tokens.accept(")")) return [];
  const first = parseArgument(tokens);
  const generator = parseComprehension(tokens, first, start, ")");
  return generator ? [{ value: generator }] : parseRest(tokens, first, ")", parseArgument);
}

function parseArgument(tokens: Tokens): Item {
  const item = parseItem(tokens);
  if (item.spread || item.value.kind !== "name" || !tokens.accept("=")) return item;
  return { keyword: item.value.name, value: parseExpression(tokens) };
}

function parseIndex(tokens: Tokens): Expression {
  const { start } = tokens;
  const bound = () => (/^[:,\]]$/.test(tokens.text) ? undefined : parseExpression(tokens));
  const from = tokens.at(":") ? undefined : parseStarred(tokens);
  if (!tokens.accept(":") && from) return from;
  const to = bound();
  if (!tokens.accept(":")) return { kind: "slice", from, to, start, end: tokens.previousEnd };
  const parts = [from, to, bound()].filter((part) => part !== undefined);
  return { kind: "other", parts, start, end: tokens.previousEnd };
}

function parseAtom(tokens: Tokens): Expression {
  const { kind, text, start, end } = tokens;
  if (kind === "quote") return parseStrings(tokens, parseField);
  tokens.advance();
  const value = CONSTANTS.get(text);
  if (value) return { kind: "constant", value, start, end };
  if (kind === "name") return { kind: "name", name: text, start, end };
  if (kind === "number") return { kind: "constant", value: numberOf(text), start, end };
  if (text === "(") return parseSequence(tokens, start, ")");
  if (text === "[") return parseSequence(tokens, start, "]");
  if (text === "{") return parseBraces(tokens, start);
  throw new InvalidSyntax();
}

/** In a field of an f-string, `:=` starts a format. */
function parseField(tokens: Tokens): Expression {
  return parseList(tokens, parseExpression);
}

function parseSequence(tokens: Tokens, start: number, closer: string, first?: Item): Expression {
  const mutable = closer !== ")";
  if (!first && tokens.accept(closer)) return { kind: "sequence", items: [], mutable, start, end: tokens.previousEnd };
  first ??= parseItem(tokens);
  if (!mutable && !first.spread && tokens.accept(")")) return first.value;
  const comprehension = parseComprehension(tokens, first, start, closer);
  if (comprehension) return comprehension;
  const items = parseRest(tokens, first, closer, parseItem);
  return { kind: "sequence", items, mutable, isSet: closer === "}", start, end: tokens.previousEnd };
}

function parseBraces(tokens: Tokens, start: number): Expression {
  if (tokens.accept("}")) return { kind: "dictionary", entries: [], start, end: tokens.previousEnd };
  const item = parseItem(tokens);
  if (item.spread !== "**" && !tokens.at(":")) return parseSequence(tokens, start, "}", item);
  const first = parseEntry(tokens, item);
  const comprehension = parseComprehension(tokens, first, start, "}");
  if (comprehension) return comprehension;
  const entries = parseRest(tokens, first, "}", parseEntry);
  return { kind: "dictionary", entries, start, end: tokens.previousEnd };
}

function parseEntry(tokens: Tokens, { value, spread } = parseItem(tokens)): Entry {
  if (spread === "**") return { value };
  tokens.expect(":");
  return { key: value, value: parseExpression(tokens) };
}

/** Undefined where no `for` follows the element. */
function parseComprehension(tokens: Tokens, element: Entry, start: number, closer: string): Expression | undefined {
  if (!tokens.at("for") && !tokens.at("async")) return undefined;
  const clauses: Clause[] = [];
  while (!tokens.accept(closer)) {
    let target: Expression | undefined;
    if (!tokens.accept("if")) {
      tokens.accept("async");
      tokens.expect("for");
      target = parseTargets(tokens);
      tokens.expect("in");
    }
    clauses.push({ target, value: parseOperation(tokens, 0) });
  }
  const { key, value } = element;
  return { kind: "comprehension", clauses, key, value, isSet: closer === "}" && !key, start, end: tokens.previousEnd };
}

/** The first of a list in brackets, with those after it. */
function parseRest<T>(tokens: Tokens, first: T, closer: string, parseOne: (tokens: Tokens) => T): T[] {
  const all = [first];
  while (tokens.accept(",") && !tokens.at(closer)) all.push(parseOne(tokens));
  tokens.expect(closer);
  return all;
}

function parseItem(tokens: Tokens, element = parseElement): Item {
  const spread = parseStars(tokens);
  return spread ? { spread, value: element(tokens) } : { value: element(tokens) };
}

/** Where the tree has no place for a star. */
function parseStarred(tokens: Tokens): Expression {
  const { start } = tokens;
  const { spread, value } = parseItem(tokens);
  return spread ? { kind: "other", parts: [value], start, end: tokens.previousEnd } : value;
}

function parseStars(tokens: Tokens): Item["spread"] {
  return tokens.accept("*") ? "*" : tokens.accept("**") ? "**" : undefined;
}
