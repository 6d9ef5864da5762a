import { annotationFor, isParameterType, isResultType } from "../read/python/custom-op/annotations";
import { aliasOf, isNamed, printPlainType, type SchemaArgument, type Schema, type SchemaType } from "../schema";
import { parameterName, parametersOf, printParameters } from "./python-signature";

const LINE_WIDTH = 88;
const PLACEHOLDERS: Readonly<Record<string, string>> = {
  int: "0",
  SymInt: "0",
  Scalar: "0",
  float: "0.0",
  bool: "False",
  str: '""',
  ScalarType: "torch.float32",
  Device: 'torch.device("cpu")',
};

interface PythonStub {
  readonly decorator: string;
  readonly name: string;
  readonly schema: Schema;
  readonly fake: boolean;
  readonly indent: string;
}

/** A function that takes every call that the schema allows, and returns placeholders of the right types. */
export function printStub({ decorator, name, schema, fake, indent }: PythonStub): string {
  const annotations = schema.arguments.map(({ type }) => annotationOf(type, isParameterType, "Sequence"));
  const parameters = parametersOf(schema).map((each, index) => ({ ...each, annotation: annotations[index] }));
  const printed = [...printParameters(parameters), ...(schema.variadic ? ["*rest"] : [])];
  const returns = resultAnnotation(schema);
  const tail = `)${returns === undefined ? "" : ` -> ${returns}`}:`;
  const line = `def ${name}(${printed.join(", ")}${tail}`;
  const head =
    line.length <= LINE_WIDTH ? [line] : [`def ${name}(`, ...printed.map((each) => `${indent}${each},`), tail];

  const task = fake ? "give the results their shapes and dtypes" : "compute the results";
  const results = schema.returns.map((result) => placeholder(result, schema, fake ? "empty" : "zeros"));
  const body = [`# TODO: ${task}.`, `return ${results.join(", ") || "None"}`];
  return [decorator, ...head, ...body.map((each) => indent + each), ""].join("\n");
}

function annotationOf(type: SchemaType, isSupported: (type: string) => boolean, list: "Sequence" | "list") {
  const printed = printPlainType(type)
    .replace(/^int\b/, "SymInt")
    .replace(/\[\d+\]/, "[]");
  return isSupported(printed) ? annotationFor(printed, list) : undefined;
}

function resultAnnotation({ returns }: Schema): string | undefined {
  const parts = returns.map(({ type }) => annotationOf(type, isResultType, "list"));
  if (parts.includes(undefined)) return undefined;
  return parts.length > 1 ? `tuple[${parts.join(", ")}]` : (parts[0] ?? "None");
}

function placeholder({ type }: SchemaArgument, schema: Schema, filling: "empty" | "zeros"): string {
  const [set] = aliasOf(type)?.sets ?? [];
  const aliased =
    set === undefined ? undefined : schema.arguments.find((each) => aliasOf(each.type)?.sets.includes(set));
  if (aliased && aliased.type.kind === type.kind) return parameterName(aliased);
  if (type.kind === "list") return "[]";
  if (type.kind !== "named") return "None";
  if (type.name !== "Tensor") return PLACEHOLDERS[type.name] ?? "None";
  const model = schema.arguments.find((each) => isNamed(each.type, "Tensor"));
  return model ? `torch.${filling}_like(${parameterName(model)})` : `torch.${filling}(0)`;
}
