import { withShortFloats } from "../../../core/text/wording";
import type { KernelParameter } from "../read/python/facts";
import { innermost, isNamed, type SchemaArgument, type Schema } from "../schema";

/** The enumerations whose defaults a printed schema gives as numbers. */
const ENUMERATIONS: Readonly<Record<string, readonly string[]>> = {
  ScalarType:
    "uint8 int8 int16 int32 int64 float16 float32 float64 complex32 complex64 complex128 bool qint8 quint8 qint32 bfloat16".split(
      " ",
    ),
  Layout: ["strided", "sparse_coo"],
  MemoryFormat: ["contiguous_format", "preserve_format", "channels_last", "channels_last_3d"],
};

/** Python's keywords that a schema takes as names. */
export const PYTHON_ONLY_KEYWORDS = new Set("async await except finally from lambda nonlocal try yield".split(" "));

export function parameterName({ name }: SchemaArgument): string {
  return PYTHON_ONLY_KEYWORDS.has(name) ? `${name}_` : name;
}

/** An argument's default as Python writes it. */
function pythonDefault(argument: SchemaArgument): string | undefined {
  if (argument.default === undefined || argument.default === "None") return argument.default;
  const { type } = argument;
  const printed = withShortFloats(argument.default);
  const base = innermost(type);
  const member = base.kind === "named" ? ENUMERATIONS[base.name]?.[Number(printed)] : undefined;
  if (member !== undefined) return `torch.${member}`;
  if (isNamed(base, "Device")) return `torch.device("${printed.replaceAll('"', "")}")`;
  const size = type.kind === "list" && !printed.startsWith("[") ? type.size : undefined;
  return size === undefined ? printed.replace(/^(-?\d+)\.$/, "$1.0") : `[${Array(size).fill(printed).join(", ")}]`;
}

/** Which arguments a call may leave out: the dispatcher drops those at the end that equal their defaults. */
export function mayBeOmitted(schema: Schema, argument: SchemaArgument): boolean {
  const rest = argument.keywordOnly ? [argument] : schema.arguments.slice(schema.arguments.indexOf(argument));
  return rest.every((each) => each.default !== undefined || (each.keywordOnly && each !== argument));
}

export function parametersOf(schema: Schema): KernelParameter[] {
  return schema.arguments.map((argument) => ({
    name: parameterName(argument),
    kind: argument.keywordOnly ? "keyword-only" : "ordinary",
    default: mayBeOmitted(schema, argument) ? pythonDefault(argument) : undefined,
  }));
}

/** Each parameter as it is written, with a `*` before those that are keyword-only. */
export function printParameters(parameters: readonly KernelParameter[]): string[] {
  return parameters.flatMap(({ name, kind, annotation, default: value }, index) => {
    const previous = parameters[index - 1]?.kind;
    const star = kind === "keyword-only" && previous !== "keyword-only" && previous !== "*" ? ["*"] : [];
    const written = (kind.startsWith("*") ? kind : "") + name + (annotation === undefined ? "" : `: ${annotation}`);
    return [...star, value === undefined ? written : written + (annotation === undefined ? "=" : " = ") + value];
  });
}
