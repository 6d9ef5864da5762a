import { counted } from "../../../core/text/wording";
import { innermost, printType, type Schema, type SchemaType } from "../schema";
import { resultsOf } from "./compare";
import type { CppType, KernelSignature } from "./types";

/** How a value lies in a slot of the stable ABI's stack. Types of one kind can stand for each other there. */
const KINDS: Readonly<Record<string, string>> = {
  Tensor: "handle",
  float: "float",
  int: "integer",
  SymInt: "integer",
  bool: "integer",
};

/** The first difference by which a `TORCH_BOX` kernel fails or misreads its arguments. It reads on from the kernel's name. */
export function boxedDifference(schema: Schema, signature: KernelSignature): string | undefined {
  const { parameters } = signature;
  if (schema.variadic || schema.variadicReturns) return undefined;
  if (parameters.length !== schema.arguments.length) {
    return `takes ${counted(parameters.length, "argument")}, but the schema has ${schema.arguments.length}`;
  }
  for (const [index, { name, type }] of schema.arguments.entries()) {
    const parameter = parameters[index];
    if (parameter && differs(parameter, type))
      return `takes \`${parameter.text}\` where the schema has \`${printType(type)} ${name}\``;
  }
  const results = resultsOf(signature);
  const isOther = (result: CppType, index: number) => differs(result, schema.returns[index]?.type);
  if (!results || (results.length === schema.returns.length && !results.some(isOther))) return undefined;
  return `returns \`${signature.result?.text}\` where the schema has \`(${schema.returns.map(({ type }) => printType(type)).join(", ")})\``;
}

function differs(cpp: CppType, type: SchemaType | undefined): boolean {
  const ours = /stable::Tensor\b[^>]*$/.test(cpp.text) ? KINDS.Tensor : kindOf(cpp.schema);
  const theirs = kindOf(type);
  return ours !== undefined && theirs !== undefined && ours !== theirs;
}

function kindOf(type: SchemaType | undefined): string | undefined {
  const base = type && innermost(type);
  return base?.kind === "named" ? KINDS[base.name] : undefined;
}
