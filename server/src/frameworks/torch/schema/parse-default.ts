import { NEWEST_TRAITS } from "../model/traits";
import { printFloat, printString, printType } from "./print";
import { refuse, type SchemaTokens } from "./tokens";
import { isNamed, required, type SchemaType } from "./types";

interface DefaultConstant {
  readonly kind: "int" | "float" | "complex" | "bool" | "str" | "None";
  readonly printed: string;
}

const NAMED_NUMBERS = new Map(
  Object.entries({ float: 6, complex: 9, long: 4, strided: 0, contiguous_format: 0, Mean: 1 }),
);

const MEANT = new Map(
  Object.entries({ true: "True", false: "False", none: "None", null: "None", nullptr: "None", nullopt: "None" }),
);

const STORED_AS_INT = new Set(["int", "SymInt", "ScalarType", "Layout", "MemoryFormat"]);
const TAKES_ANY_CONSTANT = new Set(["int", "float", "complex", "bool", "str", "Scalar"]);
const TAKES_NONE = new Set(["Tensor", "Generator", "Quantizer"]);
const ESCAPES = new Map(Object.entries({ n: "\n", t: "\t", a: "\x07", b: "\b", f: "\f", v: "\v", "\n": "" }));
const MAX_REPEATS = 10_000;

/** Reads what follows `=`, and gives it as PyTorch prints it. */
export function parseDefault(tokens: SchemaTokens, type: SchemaType): string {
  const stored = storedAs(type);
  if (type.kind === "list") return list(tokens, type);
  if (type.kind === "optional" || TAKES_ANY_CONSTANT.has(stored)) return constant(tokens, type).printed;
  const token = tokens.peek();
  if (TAKES_NONE.has(stored)) return tokens.take("None") ? "None" : tokens.expected("`None`");
  if (stored !== "Device") refuse(token, `a \`${printType(type)}\` argument cannot have a default`);
  if (token.kind !== "string") tokens.expected("a device in quotes");
  const device = unquote(tokens.next().text);
  return /^[a-z]+(:(0|[1-9]\d*))?$/.test(device) ? device : refuse(token, `${token.text} is not a device`);
}

function storedAs(type: SchemaType): string {
  return type.kind !== "named" ? "" : STORED_AS_INT.has(type.name) ? "int" : type.name;
}

function list(tokens: SchemaTokens, type: SchemaType & { kind: "list" }): string {
  const first = tokens.peek();
  const stored = storedAs(type.element);
  if (first.text === "None") refuse(first, `only an optional list, \`${printType(type)}?\`, can default to None`);
  if (!["int", "float", "complex", "bool"].includes(stored)) {
    refuse(first, `a \`${printType(type)}\` argument cannot have a default`);
  }
  const element = (): string => {
    const token = tokens.peek();
    const { kind, printed } = constant(tokens, type.element);
    return kind === stored ? printed : refuse(token, `\`${token.text}\` is not of the list's type, ${stored}`);
  };

  let values: string[] = [];
  if (type.size !== undefined && first.text !== "[" && first.kind !== "name") {
    values = Array<string>(Math.min(type.size || 0, MAX_REPEATS)).fill(element());
  } else {
    tokens.expect("[");
    if (!tokens.at("]")) {
      do values.push(element());
      while (tokens.take(","));
    }
    tokens.expect("]");
  }
  const [only = "", ...others] = new Set(values);
  return isNamed(type.element, "int") && values.length > 1 && others.length === 0 ? only : `[${values.join(", ")}]`;
}

function constant(tokens: SchemaTokens, type: SchemaType): DefaultConstant {
  const token = tokens.peek();
  if (tokens.take("None")) return { kind: "None", printed: "None" };
  if (tokens.take("True") || tokens.take("False")) return { kind: "bool", printed: token.text };
  if (token.kind === "string") {
    const text = unquote(tokens.next().text);
    return {
      kind: "str",
      printed: isNamed(required(type), "str") ? printString(text) : text,
    };
  }
  if (token.kind !== "name") return number(tokens, storedAs(type));

  const { dtypes } = NEWEST_TRAITS;
  const isDtype = Object.hasOwn(dtypes, token.text) && isNamed(required(type), "ScalarType");
  const value = NAMED_NUMBERS.get(token.text) ?? (isDtype ? dtypes[token.text] : undefined);
  if (value === undefined) {
    const meant = MEANT.get(token.text);
    refuse(token, `\`${token.text}\` is not a constant${meant ? `; write \`${meant}\`` : ""}`, meant);
  }
  tokens.next();
  return { kind: "int", printed: String(value) };
}

function number(tokens: SchemaTokens, stored: string): DefaultConstant {
  const sign = tokens.take("-") ? "-" : "";
  if (tokens.peek().kind !== "number") tokens.expected("a constant");
  const token = tokens.next();
  const text = sign + token.text;
  if (stored === "complex" || text.endsWith("j")) {
    // PyTorch drops the last character as the `j`, whatever it is.
    const imaginary = Number.parseFloat(text.slice(0, -1));
    if (Number.isNaN(imaginary)) refuse(token, "a complex default is an imaginary number, such as `1j`");
    return { kind: "complex", printed: `0.${imaginary < 0 ? "-" : "+"}${printFloat(Math.abs(imaginary))}j` };
  }
  if (stored === "float" || /[.e]/.test(text)) {
    const value = Number(token.text) * (sign ? -1 : 1);
    return Number.isFinite(value)
      ? { kind: "float", printed: printFloat(value) }
      : refuse(token, `${text} is too large`);
  }
  const value = BigInt(/^-?\d+/.exec(text)?.[0] ?? 0);
  if (BigInt.asIntN(64, value) !== value) refuse(token, `${text} does not fit in 64 bits`);
  return { kind: "int", printed: String(value) };
}

function unquote(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\([0-7]{3}|[^])/g, (_, escape: string) =>
      escape.length === 3 ? String.fromCharCode(Number.parseInt(escape, 8)) : (ESCAPES.get(escape) ?? escape),
    );
}
