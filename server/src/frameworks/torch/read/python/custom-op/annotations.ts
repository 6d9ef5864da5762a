import { unique } from "../../../../../core/collections";
import type { Value } from "../../../../../syntax/python/values/values";

/** Stands for a part that no schema type answers to. */
const UNSUPPORTED = "!";

const NAMED_TYPES: Readonly<Record<string, string>> = {
  "torch.Tensor": "Tensor",
  "torch.dtype": "ScalarType",
  "torch.device": "Device",
  "torch.Generator": "Generator",
  "torch.types.Number": "Scalar",
  "torch.types._dtype": "ScalarType",
  "torch.types._device": "Device",
  "torch.types._int": "SymInt",
  "torch.types._float": "float",
  "torch.types._bool": "bool",
  "torch.distributed.distributed_c10d.GroupName": "str",
  "builtins.int": "SymInt",
  "builtins.float": "float",
  "builtins.bool": "bool",
  "builtins.str": "str",
};

/** Any other class may have been registered as an opaque type, which recent releases take. */
const NEVER_SUPPORTED =
  /^(builtins\.|typing\.|collections\.|numbers\.|numpy\.ndarray$|torch\.(Size|Sym[A-Z]\w+|layout|memory_format|[A-Z]\w+Tensor|nn\.Parameter|types\.Device)$)/;
const LISTS = /^(builtins\.list|typing\.List)$/;
const SEQUENCES = /^(typing|collections\.abc)\.Sequence$/;
const TUPLES = /^(builtins\.tuple|typing\.Tuple)$/;

const PARAMETER_TYPE =
  /^((Tensor|SymInt|float|bool|Scalar)(\?|\[\])?|(str|ScalarType|Device)\??|Generator|Tensor\?\[\]|(SymInt|float|bool)\[\]\?)$/;
const RESULT_TYPE = /^(Tensor|Tensor\[\]|SymInt|float|bool|Scalar)$/;

export const TYPE_NAMES: readonly string[] = Object.keys(NAMED_TYPES).filter((name) => name.startsWith("torch."));

/** A schema type, `false` where PyTorch refuses the annotation, or undefined where that is not known. */
type Inferred = string | false | undefined;

export function parameterType(annotation: Value): Inferred {
  const type = typeOf(annotation, true);
  return type && isParameterType(type) && type;
}

export function isParameterType(type: string): boolean {
  return PARAMETER_TYPE.test(type);
}

export function isResultType(type: string): boolean {
  return RESULT_TYPE.test(type);
}

export function resultType(annotation: Value): Inferred {
  if (annotation.kind === "none") return "()";
  if (annotation.kind === "reference" && annotation.name === "typing.Tuple") return "()";
  const isTuple = annotation.kind === "generic" && TUPLES.test(annotation.base);
  const parts = isTuple ? annotation.items.filter((item) => item.kind !== "sequence") : [annotation];
  const types = parts.map((part) => typeOf(part, false));
  if (types.some((type) => type !== undefined && !isResultType(type))) return false;
  if (types.includes(undefined)) return undefined;
  // A tuple of one is a single result of a tuple type.
  return !isTuple ? types.join() : types.length === 1 ? `((${types.join()}))` : `(${types.join(", ")})`;
}

/** The annotation with a sequence in place of each tuple whose items are of one type. */
export function withoutTuples(annotation: Value): Value {
  if (annotation.kind !== "generic") return annotation;
  const items = annotation.items.map(withoutTuples);
  const kept = items.filter((item) => item.kind !== "reference" || item.name !== "builtins.Ellipsis");
  const isUniform = TUPLES.test(annotation.base) && unique(kept.map((item) => typeOf(item, true))).length === 1;
  return isUniform ? { ...annotation, base: "typing.Sequence", items: kept.slice(0, 1) } : { ...annotation, items };
}

/** How to write a schema type as the annotation of a parameter, or of a result, which takes no `Sequence`. */
export function annotationFor(type: string, list: "Sequence" | "list" = "Sequence"): string {
  if (type.endsWith("?")) return `Optional[${annotationFor(type.slice(0, -1), list)}]`;
  if (type.endsWith("[]")) return `${list}[${annotationFor(type.slice(0, -2), list)}]`;
  return (
    Object.keys(NAMED_TYPES)
      .findLast((name) => NAMED_TYPES[name] === type && !name.includes("._"))
      ?.replace("builtins.", "") ?? type
  );
}

function typeOf(annotation: Value, takesSequences: boolean): string | undefined {
  if (annotation.kind === "none") return UNSUPPORTED;
  if (annotation.kind === "reference") {
    return NAMED_TYPES[annotation.name] ?? (NEVER_SUPPORTED.test(annotation.name) ? UNSUPPORTED : undefined);
  }
  if (annotation.kind !== "generic") return undefined;
  const [element] = annotation.items;
  const { base } = annotation;
  if (/\.(Optional|Union)$/.test(base)) return unionType(annotation, takesSequences);
  if (!element || !(LISTS.test(base) || (takesSequences && SEQUENCES.test(base)))) return UNSUPPORTED;
  const type = typeOf(element, takesSequences);
  return type && `${type}[]`;
}

function unionType(union: Value, takesSequences: boolean): string | undefined {
  const members = membersOf(union);
  const types = unique(members.filter(({ kind }) => kind !== "none").map((each) => typeOf(each, takesSequences)));
  if (types.includes(undefined)) return undefined;
  const numbers = types.flatMap((type) => (type === "Scalar" ? ["SymInt", "bool", "float"] : type));
  const type =
    types.length === 1 ? types.join() : unique(numbers).sort().join() === "SymInt,bool,float" ? "Scalar" : UNSUPPORTED;
  return members.some(({ kind }) => kind === "none") ? `${type}?` : type;
}

function membersOf(type: Value): Value[] {
  if (type.kind !== "generic" || !/\.(Optional|Union)$/.test(type.base)) return [type];
  return [...type.items.flatMap(membersOf), ...(type.base.endsWith("Optional") ? [{ kind: "none" } as const] : [])];
}
