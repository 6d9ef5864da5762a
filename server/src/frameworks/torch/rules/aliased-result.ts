import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { sameSpan } from "../../../core/span";
import type { TorchOp } from "../model/op";
import type { KernelFunction } from "../read/python/facts";
import { aliasOf, isNamed, type Schema } from "../schema";
import { argumentFor, beside, kernelFunctionsOf, titleOf } from "./python-functions";

/** After each call, `custom_op` checks that no result shares its storage with an argument. */
export const aliasedResult = rule({
  code: "torch/aliased-result",
  severity: "error",
  summary: "A custom_op returns an argument, or a view of one.",
  *check(op: TorchOp, registry: Registry) {
    for (const { kernel, schemas } of kernelFunctionsOf(op, registry)) {
      for (const { span, parameter } of aliasedResults(op, kernel, schemas[0])) {
        yield {
          op: op.name,
          at: kernel,
          span: beside(kernel, span),
          message: `The ${titleOf(kernel)} of ${op.name} returns its argument ${parameter}, or a view of it. The call raises a RuntimeError. Return a clone.`,
        };
      }
    }
  },
});

export function aliasedResults(op: TorchOp, kernel: KernelFunction, schema: Schema) {
  const isChecked = op.kernels.some(({ span, origin }) => origin === "custom_op" && sameSpan(span, kernel.span));
  const mayAlias = op.definition?.tag !== undefined || schema.returns.some(({ type }) => aliasOf(type));
  if (!isChecked || kernel.fake || mayAlias) return [];
  return kernel.results.flatMap(({ span, aliases }) => {
    const parameter = aliases.find((name) => {
      const argument = argumentFor(name, kernel, schema);
      return argument && isNamed(argument.type, "Tensor");
    });
    return parameter === undefined ? [] : [{ span, parameter }];
  });
}
