import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { counted } from "../../../core/text/wording";
import type { TorchOp } from "../model/op";
import type { FunctionResult, KernelFunction } from "../read/python/facts";
import { isNamed, required, type Schema } from "../schema";
import { argumentFor, beside, kernelFunctionsOf, schemaNote, titleOf, wrongResults } from "./python-functions";
import type { Definitions } from "./python-functions";

/** PyTorch converts what a Python function returns by the schema. It raises, or with too many values corrupts its stack. */
export const resultMismatch = rule({
  code: "torch/result-mismatch",
  severity: "error",
  summary: "A Python kernel or fake returns another number of results than the schema has.",
  *check(op: TorchOp, registry: Registry) {
    for (const { kernel, definitions, schemas } of kernelFunctionsOf(op, registry)) {
      const [[definition], [schema]] = [definitions, schemas];
      for (const result of misfitResults(kernel, schemas, registry)) {
        const outcome = kernel.fake ? "Compiling a call raises" : "A call raises, or gives wrong results";
        const isEmptyTuple = result.shape?.kind === "tuple" && result.shape.length + schema.returns.length === 0;
        yield {
          // The count is right there, and only the form is not: PyTorch wants `None`.
          severity: isEmptyTuple ? ("warning" as const) : undefined,
          op: op.name,
          at: kernel,
          span: beside(kernel, result.span),
          message: `The ${titleOf(kernel)} of ${op.name} returns ${misfit(result, kernel, schema)}. The schema has ${resultsIn(schema)}. ${outcome}.`,
          related: schemaNote(definition),
        };
      }
    }
  },
});

export function misfitResults(kernel: KernelFunction, schemas: Definitions["schemas"], registry: Registry) {
  return wrongResults(kernel, (result) => schemas.every((schema) => misfit(result, kernel, schema)), registry);
}

function resultsIn({ returns: { length } }: Schema): string {
  return length === 0 ? "no result" : counted(length, "result");
}

/** What the function returns, if the schema cannot take that. PyTorch takes `None` for one tensor. */
function misfit({ shape }: FunctionResult, kernel: KernelFunction, schema: Schema): string | undefined {
  const { returns, variadicReturns } = schema;
  if (!shape || variadicReturns) return undefined;
  if (shape.kind === "none") return returns.length > 1 ? "None" : undefined;
  if ("length" in shape) {
    const [only] = returns;
    const isWrong =
      only && returns.length === 1 ? isNamed(required(only.type), "Tensor") : returns.length !== shape.length;
    return isWrong || !only ? `a ${shape.kind} of ${shape.length}` : undefined;
  }
  const like = shape.kind === "like" ? argumentFor(shape.parameter, kernel, schema) : undefined;
  const isTensor = shape.kind === "tensor" || (like !== undefined && isNamed(like.type, "Tensor"));
  return isTensor && returns.length !== 1 ? "one tensor" : undefined;
}
