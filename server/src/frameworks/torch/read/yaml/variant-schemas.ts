/** How torchgen relates an op's functional, in-place, mutable and out variants, and derives one from another. */
import { joinOpName, splitOpName, type OpName } from "../../model/op-name";
import { aliasOf, innermost, isMutated, isNamed, printPlainType } from "../../schema";
import type { SchemaArgument, Schema, SchemaType } from "../../schema";

export type VariantKind = "functional" | "in-place" | "mutable" | "out";

const AUGMENTED_ASSIGNMENT = /^__i(add|sub|mul|div|mod|pow|lshift|rshift|and|xor|or)__$/;
const TENSOR_OPTIONS = ["dtype", "layout", "device", "pin_memory"];

export function kindOf(schema: Schema): VariantKind {
  if (isInPlaceName(schema.name)) return "in-place";
  if (schema.arguments.some(isOutArgument)) return "out";
  return schema.arguments.some((each) => isMutated(each) && each.name !== "self") ? "mutable" : "functional";
}

/** The name that all variants share: `aten::abs` for `aten::abs_` and `aten::abs.out`. */
export function variantRoot(op: string): string {
  const { namespace, name } = splitOpName(op);
  const root = name.endsWith("__") ? name.replace(AUGMENTED_ASSIGNMENT, "__$1__") : name.replace(/_(functional)?$/, "");
  return joinOpName({ namespace, name: root, overload: "" });
}

/** The names, without overload, that have this root. */
export function variantPackets(root: string): string[] {
  return root.endsWith("__") ? [root, root.replace("::__", "::__i")] : [root, `${root}_`, `${root}_functional`];
}

/** Equal for the variants of one op, among those of one root. */
export function variantSignature(schema: Schema): string {
  const core = functionalVariant(schema, schema);
  const inputs = core.arguments.map(({ name, type }) => `${printPlainType(type)} ${name}`);
  return `${inputs.join()}->${core.returns.map(({ type }) => printPlainType(type)).join()}`;
}

/** The schema of a name under `autogen`. */
export function generatedVariant(source: Schema, name: OpName): Schema {
  return /(^|_)out$/.test(name.overload) ? outVariant(source, name) : functionalVariant(source, name);
}

function functionalVariant(source: Schema, name: OpName): Schema {
  const returned = new Set(source.returns.flatMap(aliasSets));
  const unreturned = source.arguments.filter((each) => isMutated(each) && !returned.has(aliasSets(each)[0] ?? ""));
  // An out argument stands for self, so it comes before the other arguments that are mutated.
  unreturned.sort((a, b) => Number(isOutArgument(b)) - Number(isOutArgument(a)));
  return {
    ...name,
    arguments: plainInputs(source),
    returns: [...source.returns, ...unreturned.map(({ name, type }) => ({ name: `${name}_out`, type }))].map(unaliased),
  };
}

function outVariant(source: Schema, name: OpName): Schema {
  const kind = kindOf(source);
  const self = source.arguments.find((each) => each.name === "self");
  if (kind === "in-place" && self) {
    const inputs = source.arguments.map((each) => (each === self ? unaliased(each) : each));
    return {
      ...name,
      arguments: [...inputs, { name: "out", type: self.type, keywordOnly: true }],
      returns: source.returns,
    };
  }

  const used = new Set(source.arguments.flatMap(aliasSets));
  const letters = [..."abcdefghijklmnopqrstuvwxyz"].filter((letter) => !used.has(letter));
  const outs = source.returns.flatMap((result, index) => {
    if (!holdsTensors(result)) return [];
    const type = mutated(result.type, letters[index] ?? "z");
    return [{ name: source.returns.length === 1 ? "out" : `out${index}`, type, keywordOnly: true }];
  });
  const allTensors = source.returns.every(({ type }) => isNamed(type, "Tensor"));
  return {
    ...name,
    arguments: [...(kind === "functional" ? plainInputs(source) : source.arguments), ...outs],
    returns: allTensors
      ? outs.map(({ type }) => ({ name: "", type }))
      : source.returns.filter((each) => !holdsTensors(each)),
  };
}

/** Without alias marks, out arguments, and the four arguments that C++ takes as one `TensorOptions`. */
function plainInputs(schema: Schema): SchemaArgument[] {
  const inputs = schema.arguments.filter((each) => !isOutArgument(each)).map(unaliased);
  const options = inputs.findIndex(
    (first, start) => first.keywordOnly && TENSOR_OPTIONS.every((name, n) => inputs[start + n]?.name === name),
  );
  return options < 0 ? inputs : inputs.toSpliced(options, TENSOR_OPTIONS.length);
}

function isInPlaceName(name: string): boolean {
  return name.endsWith("__") ? AUGMENTED_ASSIGNMENT.test(name) : name.endsWith("_");
}

function isOutArgument(argument: SchemaArgument): boolean {
  return argument.keywordOnly === true && isMutated(argument);
}

function holdsTensors({ type }: SchemaArgument): boolean {
  return isNamed(innermost(type), "Tensor");
}

function aliasSets({ type }: SchemaArgument): readonly string[] {
  return aliasOf(type)?.sets ?? [];
}

function unaliased(argument: SchemaArgument): SchemaArgument {
  return { ...argument, type: withoutAlias(argument.type) };
}

function withoutAlias(type: SchemaType): SchemaType {
  if (!("element" in type) && !type.alias) return type;
  const bare = { ...type, alias: undefined };
  return "element" in bare ? { ...bare, element: withoutAlias(bare.element) } : bare;
}

function mutated(type: SchemaType, set: string): SchemaType {
  if ("element" in type) return { ...type, element: mutated(type.element, set) };
  return { ...type, alias: { sets: [set], writes: true } };
}
