import { goingTo } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import type { TorchOp } from "../model/op";
import type { KernelFunction } from "../read/python/facts";
import type { Schema } from "../schema";
import { problemWith } from "./arity-mismatch";
import { copyingParameters } from "./fixes/copy-parameters";
import { beside, isPositional, isShared, kernelFunctionsOf, schemaNote, titleOf } from "./python-functions";

/** Arguments bind by position, so a parameter in the wrong place silently gets its neighbour's value. */
export const parameterOrder = rule({
  code: "torch/parameter-order",
  severity: "warning",
  summary: "A kernel or fake has a parameter that the schema names in another position.",
  *check(op: TorchOp, registry: Registry) {
    for (const { kernel, definitions, schemas } of kernelFunctionsOf(op, registry)) {
      const parameters = kernel.parameters.filter(isPositional).slice(kernel.takesKeySet ? 1 : 0);
      const problems = schemas.map((schema) =>
        misplaced(
          parameters.map(({ name }) => name),
          schema,
        ),
      );
      // A function with too few or too many parameters has a finding of its own.
      const isShort = schemas.some((schema) => problemWith(kernel, schema) !== undefined);
      if (isShort || problems.includes(undefined) || isShared(kernel, registry)) continue;
      yield {
        op: op.name,
        at: kernel,
        span: beside(kernel, kernel.nameSpan),
        message: `In the ${titleOf(kernel)} of ${op.name}, ${problems[0]}.`,
        related: schemaNote(definitions[0]),
        fixes: () => [
          ...(hasSchemasNames(kernel, schemas[0]) && definitions[0].schema
            ? copyingParameters(kernel, schemas[0], registry)
            : []),
          ...goingTo("Show the schema", definitions[0]),
        ],
      };
    }
  },
});

function hasSchemasNames({ parameters }: KernelFunction, schema: Schema): boolean {
  const names = (list: readonly { name: string }[]) =>
    list
      .map((each) => each.name)
      .sort()
      .join();
  return names(parameters) === names(schema.arguments);
}

function misplaced(parameters: readonly string[], schema: Schema): string | undefined {
  const passed = schema.arguments.filter(({ keywordOnly }) => !keywordOnly).map(({ name }) => name);
  const at = parameters.findIndex(
    (name, index) => index < passed.length && name !== passed[index] && passed.includes(name),
  );
  const name = parameters[at];
  if (name === undefined) return undefined;
  return `the parameter ${name} gets the argument ${passed[at]}. It is number ${at + 1}, and in the schema number ${passed.indexOf(name) + 1}`;
}
