import { counted } from "../../../core/text/wording";
import { innermost, isNamed, named, printPlainType, printType, type Schema, type SchemaType } from "../schema";
import { parameterTypeFor, resultTypeFor } from "./for-schema";
import type { CppType, KernelSignature } from "./types";

const SYMBOLIC = /^(SymInt|SymInt\?|SymInt\[\]|SymInt\[\]\?)$/;

const MAKES_SYMBOLIC = new Set([
  "c10::SymInt",
  "std::optional<c10::SymInt>",
  "c10::SymIntArrayRef",
  "at::OptionalSymIntArrayRef",
]);

/** A kernel takes every `SymInt` as such, or every one as `int64_t`. PyTorch tells which by those taken by value. */
export function isSymbolic(signature: KernelSignature): boolean {
  return signature.parameters.some(({ text }) => MAKES_SYMBOLIC.has(text));
}

export function holdsSymInt({ schema }: CppType): boolean {
  return schema !== undefined && SYMBOLIC.test(printPlainType(schema));
}

/** The type that a kernel must have for an argument. */
export function demandedOf(signature: KernelSignature, type: SchemaType): SchemaType {
  return isSymbolic(signature) || !SYMBOLIC.test(printPlainType(type)) ? type : withPlainIntegers(type);
}

function withPlainIntegers(type: SchemaType): SchemaType {
  return type.kind === "optional" || type.kind === "list"
    ? { ...type, element: withPlainIntegers(type.element) }
    : named("int");
}

/** True also where either side is not known. */
export function typeFits(cpp: CppType, type: SchemaType): boolean {
  const base = innermost(type);
  const isKnown = base.kind !== "named" || parameterTypeFor(base) !== undefined;
  // PyTorch infers `Generator?` from `at::Generator`, with or without `std::optional`.
  const compared = (each: SchemaType) => printPlainType(each).replace("Generator?", "Generator");
  return !cpp.schema || !isKnown || compared(cpp.schema) === compared(type);
}

/** Undefined where not even their number is known. */
export function resultsOf({ result }: KernelSignature): readonly CppType[] | undefined {
  return result?.members ?? (result?.schema && [result]);
}

/** Why PyTorch takes no kernel of this signature, whatever the schema. It reads on from the kernel's name. */
export function refusalOf(signature: KernelSignature): string | undefined {
  const parameter = signature.parameters.find((each) => each.refused);
  if (parameter?.schema) {
    return `takes \`${parameter.text}\`, which PyTorch does not support; use \`${parameterTypeFor(parameter.schema)}\``;
  }
  const result = resultsOf(signature)?.find((each) => each.refused);
  if (!result?.schema) return undefined;
  return `returns \`${result.text}\`, which PyTorch does not support; use \`${resultTypeFor([{ type: result.schema }])}\``;
}

/** The first difference that PyTorch would find at load. It reads on from the kernel's name. */
export function differenceFrom(schema: Schema, signature: KernelSignature): string | undefined {
  if (schema.variadic || schema.variadicReturns) return undefined;
  const { parameters } = signature;
  if (parameters.length !== schema.arguments.length) {
    return `takes ${counted(parameters.length, "argument")}, but the schema has ${schema.arguments.length}`;
  }
  for (const [index, { name, type }] of schema.arguments.entries()) {
    const parameter = parameters[index];
    if (parameter && !typeFits(parameter, demandedOf(signature, type))) {
      if (typeFits(parameter, type) && holdsSymInt(parameter)) {
        return `takes \`${parameter.text}\` where PyTorch recognizes only \`${parameterTypeFor(type)}\`, by value`;
      }
      return `takes \`${parameter.text}\` where the schema has \`${printType(type)} ${name}\``;
    }
  }
  return resultsFit(schema, signature) ? undefined : resultDifference(schema, signature);
}

export function resultsFit(schema: Pick<Schema, "returns">, signature: KernelSignature): boolean {
  const results = resultsOf(signature);
  if (!results) return true;
  const fits = ({ type }: { type: SchemaType }, index: number) => typeFits(results[index] ?? { text: "" }, type);
  return results.length === schema.returns.length && schema.returns.every(fits);
}

function resultDifference(schema: Schema, signature: KernelSignature): string {
  const types = schema.returns.map(({ type }) => printType(type));
  const printed = types.length === 1 ? types.join() : `(${types.join(", ")})`;
  return `returns \`${signature.result?.text}\` where the schema has \`${printed}\``;
}

/** Whether a kernel could be registered for the schema, as far as either is known. */
export function fits(schema: Schema | undefined, signature: KernelSignature | undefined): boolean {
  return !schema || !signature || differenceFrom(schema, signature) === undefined;
}

/** The first place where two kernels of one op surely differ as C++ types. PyTorch compares symbolic ones apart. */
export function clashBetween(
  ours: KernelSignature,
  theirs: KernelSignature,
): { ours: CppType; theirs: CppType } | undefined {
  if (isSymbolic(ours) !== isSymbolic(theirs) || ours.parameters.length !== theirs.parameters.length) return undefined;
  const others = [...theirs.parameters, theirs.result];
  for (const [index, type] of [...ours.parameters, ours.result].entries()) {
    const other = others[index];
    if (type?.schema && other?.schema && !sameType(type, other)) return { ours: type, theirs: other };
  }
  return undefined;
}

/** The size of a `std::array` may be a constant's name, so it is not compared. */
export function sameType(a: CppType, b: CppType): boolean {
  const compared = ({ text }: CppType) => text.replace(/(std::array<[^,]*),[^>]*/g, "$1");
  return compared(a) === compared(b);
}

/** The arguments and results that `def("name", kernel)` gets, where every type is known. */
export function inferShape(signature: KernelSignature): Pick<Schema, "arguments" | "returns"> | undefined {
  const results = resultsOf(signature);
  const numbered = (types: readonly CppType[]) =>
    types.flatMap(({ schema }, index) => (schema ? { name: `_${index}`, type: asInferred(schema) } : []));
  const shape = { arguments: numbered(signature.parameters), returns: numbered(results ?? []) };
  return shape.arguments.length === signature.parameters.length && shape.returns.length === results?.length
    ? shape
    : undefined;
}

function asInferred(type: SchemaType): SchemaType {
  return isNamed(type, "Generator") ? { kind: "optional", element: type } : type;
}
