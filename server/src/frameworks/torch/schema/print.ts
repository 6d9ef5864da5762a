import { joinOpName } from "../model/op-name";
import type { Alias, SchemaArgument, Schema, SchemaType } from "./types";

/** As PyTorch prints it. */
export function printSchema(schema: Schema): string {
  return `${joinOpName(schema)}(${printArguments(schema)}) -> ${printReturns(schema)}`;
}

function printArguments(schema: Schema): string {
  const texts = schema.arguments.map(printArgument);
  const firstKeyword = schema.arguments.findIndex((argument) => argument.keywordOnly);
  if (firstKeyword >= 0) texts.splice(firstKeyword, 0, "*");
  if (schema.variadic) texts.push("...");
  return texts.join(", ");
}

function printReturns(schema: Schema): string {
  const texts = schema.returns.map(printArgument);
  if (schema.variadicReturns) texts.push("...");
  const joined = texts.join(", ");
  return texts.length === 1 && !joined.startsWith("(") ? joined : `(${joined})`;
}

function printArgument(argument: SchemaArgument): string {
  const name = argument.name && ` ${argument.name}`;
  return `${printType(argument.type)}${name}${argument.default === undefined ? "" : `=${argument.default}`}`;
}

/** PyTorch shows the alias marks of a type and of its list's elements, and none from deeper inside. */
export function printType(type: SchemaType): string {
  if (type.kind === "optional") return `${printType(type.element)}?`;
  if (type.kind !== "list") return printPlainType(type) + printAlias(type.alias);
  const { element } = type;
  const inner = element.kind === "optional" ? element.element.alias : element.alias;
  return `${printPlainType(element)}${printAlias(inner)}[${type.size ?? ""}]${printAlias(type.alias)}`;
}

/** Without alias marks and list sizes: `Tensor?[]`. */
export function printPlainType(type: SchemaType): string {
  switch (type.kind) {
    case "named":
      return type.name;
    case "optional":
      return `${printPlainType(type.element)}?`;
    case "list":
      return `${printPlainType(type.element)}[]`;
    case "generic":
      return `${type.name}(${type.parts.map(printPlainType).join(", ")})`;
  }
}

function printAlias(alias: Alias | undefined): string {
  if (!alias) return "";
  return `(${alias.sets.join("|")}${alias.writes ? "!" : ""}${alias.setsAfter ? ` -> ${alias.setsAfter.join("|")}` : ""})`;
}

/** C's `%.17g`, with a point after a whole number. */
export function printFloat(value: number): string {
  if (Number.isInteger(value) && Math.abs(value) < 1e17) return `${BigInt(value)}.`;
  const [digits = "", power = ""] = value.toExponential(16).split("e");
  const exponent = Number(power);
  const trimmed = (text: string) => (text.includes(".") ? text.replace(/\.?0*$/, "") : text);
  if (exponent >= -4 && exponent < 17) return trimmed(value.toFixed(16 - exponent));
  return `${trimmed(digits)}e${power.charAt(0)}${power.slice(1).padStart(2, "0")}`;
}

const ESCAPES = new Map(
  Object.entries({ "\n": "n", "\r": "r", "\t": "t", "\x07": "a", "\b": "b", "\f": "f", "\v": "v" }),
);

export function printString(value: string): string {
  const escaped = value.replace(/["'\\]|[^ -~]/gu, (character) => {
    const letter = /["'\\]/.test(character) ? character : ESCAPES.get(character);
    if (letter) return `\\${letter}`;
    return [...new TextEncoder().encode(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  });
  return `"${escaped}"`;
}
