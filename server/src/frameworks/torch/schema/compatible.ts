// PyTorch's `FunctionSchema::isBackwardCompatibleWith` (function_schema.cpp), with a reason for each refusal.
import { withShortFloats } from "../../../core/text/wording";
import { printPlainType, printType } from "./print";
import {
  isMutated,
  isNamed,
  named,
  required,
  type Alias,
  type Schema,
  type SchemaArgument,
  type SchemaType,
} from "./types";

/** Why a call that fits the old schema may not fit the new one, as a clause. Undefined where every such call does. */
export function incompatibility(old: Schema, now: Schema): string | undefined {
  if (!old.variadic !== !now.variadic || !old.variadicReturns !== !now.variadicReturns) return "its `...` came or went";
  if (old.returns.length !== now.returns.length)
    return `it has ${now.returns.length} results where it had ${old.returns.length}`;
  const [oldOut, newOut] = [firstOut(old), firstOut(now)];
  // New arguments may stand between the old ones and the out arguments.
  const successorOf = (index: number) => now.arguments[index < oldOut ? index : index - oldOut + newOut];
  const isShorter = now.arguments.length < old.arguments.length;
  const gone = old.arguments.find(({ name }) => !now.arguments.some((other) => other.name === name));
  if (isShorter) return gone ? `the argument ${gone.name} is gone` : "it has fewer arguments";
  const withoutDefault = now.arguments.slice(oldOut, newOut).find((argument) => argument.default === undefined);
  return [
    ...old.arguments.map((argument, index) => argumentChange(argument, successorOf(index))),
    withoutDefault && `the new argument ${withoutDefault.name} has no default`,
    ...old.returns.map((result, index) => resultChange(result, now.returns[index] ?? result, index)),
  ].find((reason) => reason !== undefined);
}

function argumentChange(old: SchemaArgument, now: SchemaArgument | undefined): string | undefined {
  if (!now) return `the argument ${old.name} is gone`;
  if (now.name !== old.name) return `${now.name} stands where ${old.name} stood`;
  if (!fits(old.type, now.type)) return `${old.name} was ${printType(old.type)} and is ${printType(now.type)}`;
  if (now.keywordOnly && !old.keywordOnly) return `${old.name} is now keyword-only`;
  if (old.default === undefined || old.default === now.default) return undefined;
  return now.default === undefined
    ? `${old.name} lost its default`
    : withShortFloats(`the default of ${old.name} was ${old.default} and is ${now.default}`);
}

function resultChange(old: SchemaArgument, now: SchemaArgument, index: number): string | undefined {
  if (now.name !== old.name) return `result ${index + 1} has another name`;
  return fits(now.type, old.type)
    ? undefined
    : `result ${index + 1} was ${printType(old.type)} and is ${printType(now.type)}`;
}

/** An out argument is keyword-only and written to. */
function firstOut({ arguments: all }: Schema): number {
  const index = all.findIndex((argument) => argument.keywordOnly && isMutated(argument));
  return index < 0 ? all.length : index;
}

function fits(given: SchemaType, wanted: SchemaType): boolean {
  return sizeOf(given) === sizeOf(wanted) && marksOf(given) === marksOf(wanted) && isSubtype(given, wanted);
}

function sizeOf(type: SchemaType): number | undefined {
  const inner = required(type);
  return inner.kind === "list" ? inner.size : undefined;
}

function marksOf(type: SchemaType): string {
  const inner = required(type);
  const parts = inner.kind === "list" ? [inner.element] : inner.kind === "generic" && !inner.name ? inner.parts : [];
  const contained = parts.map(marksOf).filter(Boolean);
  return inner.alias || contained.length > 0 ? `${markOf(inner.alias)}[${contained.join()}]` : "";
}

function markOf(alias: Alias | undefined): string {
  if (!alias) return "";
  const { sets, setsAfter = sets, writes } = alias;
  return `${sets.toSorted().join("|")} ${setsAfter.toSorted().join("|")} ${writes}`;
}

/** The check compares the types that TorchScript sees, to which these are all `int`. */
const SEEN_AS_INT = new Set(["SymInt", "ScalarType", "Layout", "MemoryFormat"]);
const NUMBERS = ["int", "float", "complex"];
/** The other generics, like lists, take only the very same parts. */
const COVARIANT = new Set(["", "Future", "Await"]);

function isSubtype(narrow: SchemaType, wide: SchemaType): boolean {
  if (isNamed(wide, "Any")) return true;
  const [ours, theirs] = [membersOf(narrow), membersOf(wide)];
  return ours.every((member) => theirs.some((other) => isMemberSubtype(member, other)));
}

/** `Scalar?` is the union of `int`, `float`, `complex` and `NoneType`. */
function membersOf(type: SchemaType): SchemaType[] {
  if (type.kind === "optional") return [...membersOf(type.element), named("NoneType")];
  if (type.kind === "generic" && type.name === "Union") return type.parts.flatMap(membersOf);
  if (isNamed(type, "Scalar")) return NUMBERS.map(named);
  return [type.kind === "named" && SEEN_AS_INT.has(type.name) ? named("int") : type];
}

function isMemberSubtype(narrow: SchemaType, wide: SchemaType): boolean {
  if (isNamed(wide, "Any")) return true;
  if (narrow.kind === "list" && wide.kind === "list") return isSameType(narrow.element, wide.element);
  if (narrow.kind !== "generic" || wide.kind !== "generic") return printPlainType(narrow) === printPlainType(wide);
  const test = COVARIANT.has(wide.name) ? isSubtype : isSameType;
  return (
    narrow.name === wide.name &&
    narrow.parts.length === wide.parts.length &&
    narrow.parts.every((part, index) => test(part, wide.parts[index] ?? part))
  );
}

function isSameType(a: SchemaType, b: SchemaType): boolean {
  return isSubtype(a, b) && isSubtype(b, a);
}
