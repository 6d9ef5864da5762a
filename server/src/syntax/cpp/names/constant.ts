import { concatenate, type SourceString } from "../../../core/text/source-string";
import { spanOf, textOf, type TokenRange } from "../parse/code";
import type { Declaration } from "../parse/declaration";
import { nameOf, parseExpression, type Expression } from "../parse/expression";
import { findOutsideGroups } from "../parse/lists";
import { definitionOf, lookUp } from "./look-up";

export type Constant =
  | { readonly kind: "string"; readonly value: SourceString }
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "boolean"; readonly value: boolean }
  | { readonly kind: "list"; readonly items: readonly Constant[] }
  /** A value that only a framework knows, such as an enumerator. Only `Knowledge` makes these. */
  | { readonly kind: "symbol"; readonly name: string }
  | { readonly kind: "unknown"; readonly reason: string };

/** What a framework knows without seeing its headers. Both are asked about each name, call and braced list. */
export interface Knowledge {
  /** Asked first, which spares a search of the headers: `DT_FLOAT`. */
  fixed?(expression: Expression, evaluate: (part: Expression) => Constant): Constant | undefined;
  /** Asked where the sources do not tell, so that their own definition wins: `kFloatTypes`. */
  fallback?(expression: Expression, evaluate: (part: Expression) => Constant): Constant | undefined;
}

/** Calls and casts that give back their one argument in another type. */
const CONVERSIONS =
  /^(string|string_view|tstring|StringPiece|vector|array|Span|MakeSpan|MakeConstSpan|ArraySlice|static_cast|move)$/;
const MOST_STEPS = 10_000;
const DEEPEST = 64;

/** Follows constants, arrays, concatenation and functions of one `return`, through headers and their source files. */
export function evaluate(expression: Expression, knowledge: Knowledge = {}): Constant {
  return new Evaluation(knowledge).of(expression, NO_ARGUMENTS, 0);
}

type Arguments = ReadonlyMap<string, Constant>;

const NO_ARGUMENTS: Arguments = new Map();

class Evaluation {
  private steps = 0;

  constructor(private readonly knowledge: Knowledge) {}

  of(expression: Expression, bound: Arguments, depth: number): Constant {
    if (expression.kind === "string") return { kind: "string", value: expression.value };
    if (expression.kind === "number") return { kind: "number", value: expression.value };
    if (++this.steps > MOST_STEPS || depth > DEEPEST) return unknown(expression);
    const part = (inner: Expression) => this.of(inner, bound, depth + 1);
    const argument = expression.kind === "name" && bound.size > 0 ? bound.get(expression.path.join("::")) : undefined;
    const found = argument ?? this.knowledge.fixed?.(expression, part) ?? this.fromSource(expression, part, depth);
    return found.kind === "unknown" ? (this.knowledge.fallback?.(expression, part) ?? found) : found;
  }

  private fromSource(expression: Expression, part: (inner: Expression) => Constant, depth: number): Constant {
    switch (expression.kind) {
      case "name": {
        const name = nameOf(expression);
        if (name === "true" || name === "false") return { kind: "boolean", value: name === "true" };
        const definition = definitionOf(lookUp(expression.path, expression));
        if (definition?.kind !== "variable" || !definition.initializer) return unknown(expression);
        return this.of(initialValue(definition, definition.initializer), NO_ARGUMENTS, depth + 1);
      }
      case "braces": {
        const items = expression.items.map(part);
        const [only] = items;
        // `std::array` takes doubled braces, and a string may be given its text in braces.
        const isText = only?.kind === "string" && expression.type && /string/i.test(nameOf(expression.type) ?? "");
        if (items.length === 1 && only && (only.kind === "list" || isText)) return only;
        return items.find((item) => item.kind === "unknown") ?? { kind: "list", items };
      }
      case "unary": {
        const operand = part(expression.operand);
        if (expression.operator === "-" && operand.kind === "number") return { kind: "number", value: -operand.value };
        return expression.operator === "*" || expression.operator === "new" ? operand : unknown(expression);
      }
      case "sum":
        return add([part(expression.left), part(expression.right)], expression);
      case "call":
        return this.call(expression, part, depth);
      default:
        return unknown(expression);
    }
  }

  private call(call: Expression & { kind: "call" }, part: (inner: Expression) => Constant, depth: number): Constant {
    const { callee, args } = call;
    if (callee.kind === "member") return /^(c_str|data)$/.test(callee.name) ? part(callee.object) : unknown(call);
    if (callee.kind !== "name") return unknown(call);
    const name = nameOf(callee) ?? "";
    if (name === "StrCat") return add(args.map(part), call, true);
    if (args.length === 1 && args[0] && CONVERSIONS.test(name)) return part(args[0]);

    const definition = definitionOf(lookUp(callee.path, callee));
    const signature = definition?.kind === "function" ? definition.signature : undefined;
    const returned = signature?.body && onlyReturn(signature.body);
    if (!returned || signature.parameters.length !== args.length) return unknown(call);
    const bound = new Map(args.map((arg, at) => [signature.parameters[at]?.name ?? "", part(arg)]));
    return this.of(parseExpression(returned), bound, depth + 1);
  }
}

/** `const char k[]{"x"}` holds a string, where `DataType k[]{DT_HALF}` holds a list. */
function initialValue(variable: Declaration & { kind: "variable" }, initializer: TokenRange): Expression {
  const value = parseExpression(initializer);
  const type = textOf(variable.type);
  const isArray = variable.code.text(variable.to) === "[" && !/char$/.test(type);
  const isScalar = !isArray && !type.includes("<") && !/auto|Vector|Slice/.test(type);
  return (isScalar && value.kind === "braces" && !value.type && value.items.length === 1 && value.items[0]) || value;
}

function onlyReturn({ code, from, to }: TokenRange): TokenRange | undefined {
  if (code.text(from + 1) !== "return") return undefined;
  return code.range(from + 2, findOutsideGroups(code.range(from + 2, to), ";"));
}

function add(terms: readonly Constant[], whole: Expression, printsNumbers = false): Constant {
  const [left, right] = terms;
  if (!printsNumbers && left?.kind === "number" && right?.kind === "number") {
    return { kind: "number", value: left.value + right.value };
  }
  const span = spanOf(whole);
  const parts: SourceString[] = [];
  for (const term of terms) {
    if (term.kind === "string") parts.push(term.value);
    else if (term.kind === "number" && printsNumbers) parts.push({ value: String(term.value), span, pieces: [] });
    else return term.kind === "unknown" ? term : unknown(whole);
  }
  return { kind: "string", value: concatenate(parts, span) };
}

function unknown(expression: Expression): Constant {
  const text = textOf(expression.code.range(expression.from, Math.min(expression.to, expression.from + 20)));
  return { kind: "unknown", reason: `the value of \`${text}\` is not known without a build` };
}
