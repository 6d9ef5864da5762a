// How PyTorch binds the arguments of a `torch.ops` call to a schema: `createStackForSchema` and `toIValue`.
import { counted, listed } from "../../../core/text/wording";
import type { CallArguments, Literal } from "../../../syntax/python/uses/use";
import { isNamed, printPlainType, required, type Schema, type SchemaType } from "../schema";

const NUMBERS = ["bool", "int", "float"];
/** The literals that each type takes. Of a type that is not here, nothing is claimed. */
const TAKEN: Readonly<Record<string, readonly string[]>> = {
  Tensor: ["None"],
  int: ["bool", "int"],
  SymInt: ["bool", "int"],
  ScalarType: ["bool", "int"],
  Layout: ["bool", "int"],
  MemoryFormat: ["bool", "int"],
  float: NUMBERS,
  complex: NUMBERS,
  Scalar: NUMBERS,
  bool: ["None", ...NUMBERS],
  SymBool: ["None", ...NUMBERS],
  str: ["str"],
  Device: ["str"],
};

export interface Misfit {
  /** Completes "This call of demo::scale …". */
  readonly problem: string;
  readonly unknownKeyword?: string;
}

/** Why the schema refuses the call. Undefined where it takes it, or may. */
export function misfitOf(call: CallArguments, schema: Schema): Misfit | undefined {
  if (schema.variadic) return undefined;
  const { positional, keywords = [] } = call;
  const byPosition = schema.arguments.filter(({ keywordOnly }) => !keywordOnly);
  if (positional.length > byPosition.length) {
    const next = schema.arguments[byPosition.length];
    const problem = `gives ${counted(positional.length, "argument")} by position, but the op takes ${byPosition.length}`;
    return { problem: next ? `${problem}: ${next.name} is keyword-only` : problem };
  }
  for (const [keyword] of keywords) {
    const index = schema.arguments.findIndex(({ name }) => name === keyword);
    if (index < 0) return { problem: `has the unknown keyword ${keyword}`, unknownKeyword: keyword };
    if (index < positional.length) return { problem: `gives ${keyword} twice` };
  }

  const given = schema.arguments.map(({ name }, at) => positional[at] ?? keywords.find(([key]) => key === name)?.[1]);
  const missing = schema.arguments.filter(
    (argument, at) =>
      given[at] === undefined &&
      argument.default === undefined &&
      !call.hasStarKeywords &&
      (argument.keywordOnly || !call.hasStarArgs),
  );
  if (missing.length > 0) return { problem: `lacks ${listed(missing.map(({ name }) => name))}` };

  // Some of PyTorch's own ops, such as `add` and `mul`, take a number for a tensor.
  const isLenient = /^(aten|prims?|nvprims)$/.test(schema.namespace);
  const at = schema.arguments.findIndex(({ type }, index) => !takes(type, given[index] ?? "?", isLenient));
  const [argument, literal] = [schema.arguments[at], given[at]];
  if (!argument || !literal) return undefined;
  return { problem: `gives ${describe(literal)} for ${argument.name}, whose type is ${printPlainType(argument.type)}` };
}

function takes(type: SchemaType, literal: Literal, isLenient: boolean): boolean {
  if (literal === "?" || type.kind === "generic") return true;
  if (type.kind === "optional") return literal === "None" || takes(type.element, literal, isLenient);
  if (type.kind === "named") {
    if (!Object.hasOwn(TAKEN, type.name)) return true;
    if (typeof literal !== "string") return false;
    return TAKEN[type.name]?.includes(literal) || (isLenient && type.name === "Tensor" && NUMBERS.includes(literal));
  }
  const element = required(type.element);
  const name = element.kind === "named" ? element.name : "";
  if (typeof literal !== "string") {
    const hasMissingTensor = isNamed(type.element, "Tensor") && literal.includes("None");
    return !hasMissingTensor && literal.every((item) => takes(type.element, item, isLenient));
  }
  // A string is a list of its letters, and one number fills a list of fixed length.
  if (literal === "str") return name === "str" || !Object.hasOwn(TAKEN, name);
  if (type.size === undefined) return false;
  return name === "float" ? literal === "float" : /^(Sym)?[iI]nt$/.test(name) && takes(type.element, literal, false);
}

function describe(literal: Literal): string {
  if (typeof literal === "string") return literal === "None" ? literal : `${literal === "int" ? "an" : "a"} ${literal}`;
  const items = [...new Set(literal.map((item) => (typeof item === "string" ? item : "list")))].filter(
    (item) => item !== "?",
  );
  return items.length > 0 ? `a list of ${listed(items)}` : "a list";
}
