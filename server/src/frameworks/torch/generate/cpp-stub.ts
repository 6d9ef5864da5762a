import { UserError } from "../../../core/errors";
import { joinOpName } from "../model/op-name";
import { printType, type Schema } from "../schema";
import { atenParameterType, atenResultType } from "../signature/aten";
import { parameterName, parameterTypeFor, resultTypeFor } from "../signature/for-schema";
import type { KernelSignature } from "../signature/types";

interface CppStub {
  readonly name: string;
  readonly schema: Schema;
  readonly key: string;
  readonly stable: boolean;
  /** Another kernel of the op, whose C++ types this one must share. */
  readonly model?: KernelSignature;
}

const WIDTH = 100;

/** The types that the stable ABI has in place of ATen's. */
const STABLE_TYPES = new Map([
  ["at::Tensor", "torch::stable::Tensor"],
  ["at::TensorList", "std::vector<torch::stable::Tensor>"],
  ["at::IntArrayRef", "std::vector<int64_t>"],
  ["at::ScalarType", "torch::headeronly::ScalarType"],
  ["c10::SymInt", "int64_t"],
  ["c10::SymIntArrayRef", "std::vector<int64_t>"],
]);

/** The `aten` ops whose generated C++ type is not the usual one for their schema, which a kernel must follow. */
const ATEN_EXCEPTIONS = [
  { ops: /^(cat|_scaled_(grouped_)?mm_v2)$/, usual: /^at::TensorList$/, type: "const at::ITensorListRef&" },
  {
    ops: /^(as_strided_|(sparse_|_)?resize(_as|_as_sparse|_output|_and_clear)?_?)$/,
    usual: /^at::Tensor&$/,
    type: "const at::Tensor&",
  },
];

/** A kernel with the signature that the schema demands, which throws until it is filled in. */
export function printStub({ name, schema, key, stable, model }: CppStub): string {
  if (schema.variadic || schema.variadicReturns)
    throw new UserError("A schema with ... needs a boxed kernel, written by hand.");
  const exception =
    schema.namespace === "aten" && !stable ? ATEN_EXCEPTIONS.find(({ ops }) => ops.test(schema.name)) : undefined;
  const spell = (usual: string | undefined, what: string): string => {
    const type = exception ? usual?.replace(exception.usual, exception.type) : usual;
    const text = stable ? type?.replace(/\b(at|c10)::\w+/g, (each) => STABLE_TYPES.get(each) ?? "?") : type;
    if (text === undefined || text.includes("?"))
      throw new UserError(`There is no ${stable ? "stable " : ""}C++ type to write for ${what}.`);
    return text;
  };
  const names = schema.arguments.map((argument) => parameterName(argument.name));
  const parameters = schema.arguments.map((argument, index) => {
    const { type } = argument;
    const own = names[index] ?? "";
    const text = spell(
      model?.parameters[index]?.text ?? atenParameterType(schema, argument) ?? parameterTypeFor(type),
      `${printType(type)} ${own}`,
    );
    return `${text} ${names.indexOf(own) === index ? own : own + index}`;
  });
  const head = `static ${spell(model?.result?.text ?? atenResultType(schema) ?? resultTypeFor(schema.returns), "the result")} ${name}(`;
  const oneLine = `${head}${parameters.join(", ")}) {`;
  const check = stable ? "STD_TORCH_CHECK" : "TORCH_CHECK_NOT_IMPLEMENTED";
  return [
    oneLine.length <= WIDTH ? oneLine : `${head}\n    ${parameters.join(",\n    ")}) {`,
    `  ${check}(false, "${joinOpName(schema)} is not implemented for ${key}");`,
    "}",
  ].join("\n");
}

/** `scale_out_cuda`, with a number where the file has that name already. */
export function stubName({ name, overload }: Schema, key: string, text: string): string {
  const suffix = key.replace(/^Composite.*/, "composite").replace(/(?<=[a-z])(?=[A-Z])/g, "_");
  const stem = [name, overload, suffix].filter(Boolean).join("_").toLowerCase().replace(/_+/g, "_").replace(/^_/, "");
  let free = stem;
  for (let number = 2; new RegExp(`\\b${free}\\b`).test(text); number++) free = stem + number;
  return free;
}
