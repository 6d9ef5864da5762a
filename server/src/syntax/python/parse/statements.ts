import type { Expression } from "./ast";
import type { Range } from "./outline";
import { parseArguments, parseExpression, parseList, parseParameters, parseTargets } from "./expressions";
import { InvalidSyntax, Tokens } from "./tokens";

const AUGMENTED = /^(?:\*\*|\/\/|<<|>>|[-+*/%&|^@])=$/;

const HEADERS = new Map([
  ["def", parseDef],
  ["class", parseClass],
  ["for", parseFor],
  ["with", parseWith],
]);

/**
 * Parses a simple statement or a header that starts with `keyword`. Of one such as `if x` or `return x`, gives the
 * expression. Undefined for a syntax error.
 */
export function parseStatement(text: string, file: string, range: Range, keyword = ""): Expression | undefined {
  const tokens = new Tokens(text.slice(range.start, range.end), file, range.start);
  try {
    if (keyword !== "") tokens.advance();
    const syntax = keyword === "" ? parseSimple(tokens) : (HEADERS.get(keyword)?.(tokens, range) ?? parseList(tokens));
    return tokens.kind === "end" ? syntax : undefined;
  } catch (error) {
    if (error instanceof InvalidSyntax) return undefined;
    throw error;
  }
}

function parseSimple(tokens: Tokens): Expression {
  const { start } = tokens;
  const first = parseList(tokens);
  if (first.kind === "name" && first.name === "type" && tokens.kind === "name") return skipAlias(tokens, start);
  if (AUGMENTED.test(tokens.text)) {
    const operator = tokens.advance().slice(0, -1);
    const operands = [first, parseList(tokens)];
    const value: Expression = { kind: "operation", operator, operands, start, end: tokens.previousEnd };
    return { kind: "assignment", targets: [first], value, start, end: value.end };
  }
  const isAnnotated = tokens.accept(":");
  if (isAnnotated) parseExpression(tokens);
  const targets = [first];
  while (tokens.accept("=")) targets.push(parseList(tokens));
  const end = tokens.previousEnd;
  const value = targets.length > 1 ? targets.pop() : undefined;
  if (!value && !isAnnotated) return first;
  return { kind: "assignment", targets, value: value ?? { kind: "other", parts: [], start, end: start }, start, end };
}

/** `type Name[T] = …` */
function skipAlias(tokens: Tokens, start: number): Expression {
  skipNameAndTypeParameters(tokens);
  tokens.expect("=");
  parseExpression(tokens);
  return { kind: "other", parts: [], start, end: tokens.previousEnd };
}

function parseDef(tokens: Tokens, { start, end }: Range): Expression {
  skipNameAndTypeParameters(tokens);
  const listStart = tokens.end;
  tokens.expect("(");
  const parameters = parseParameters(tokens, ")");
  const list = { start: listStart, end: tokens.start };
  tokens.expect(")");
  const returns = tokens.accept("->") ? parseExpression(tokens) : undefined;
  return { kind: "function", parameters, list, returns, start, end };
}

/** Gives its bases. */
function parseClass(tokens: Tokens, { start, end }: Range): Expression {
  skipNameAndTypeParameters(tokens);
  return { kind: "sequence", items: tokens.at("(") ? parseArguments(tokens) : [], mutable: false, start, end };
}

function parseFor(tokens: Tokens, { start, end }: Range): Expression {
  const targets = [parseTargets(tokens)];
  tokens.expect("in");
  return { kind: "assignment", targets, value: parseList(tokens), start, end };
}

function parseWith(tokens: Tokens, { start, end }: Range): Expression {
  const value = parseList(tokens);
  const items = value.kind === "sequence" && !value.mutable ? value.items : [{ value }];
  return { kind: "sequence", items, mutable: false, start, end };
}

function skipNameAndTypeParameters(tokens: Tokens): void {
  tokens.name();
  for (let depth = 0; (depth > 0 || tokens.at("[")) && tokens.kind !== "end";) {
    if (tokens.at("[")) depth++;
    else if (tokens.at("]")) depth--;
    tokens.advance();
  }
}
