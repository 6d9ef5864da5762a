import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { listed } from "../../../core/text/wording";
import { mayBeOmitted } from "../generate/python-signature";
import type { TorchOp } from "../model/op";
import type { KernelFunction, KernelParameter } from "../read/python/facts";
import type { Schema } from "../schema";
import { copyingParameters } from "./fixes/copy-parameters";
import { beside, isPositional, kernelFunctionsOf, schemaNote, titleOf } from "./python-functions";

/** PyTorch never compares a Python kernel with the schema, so a call that it cannot take raises a TypeError. */
export const arityMismatch = rule({
  code: "torch/arity-mismatch",
  severity: "error",
  summary: "A Python kernel, fake or autograd function cannot take what PyTorch calls it with.",
  *check(op: TorchOp, registry: Registry) {
    const { name } = op;
    for (const { kernel, definitions, schemas } of kernelFunctionsOf(op, registry)) {
      if (kernel.isPrototype) continue;
      const problems = schemas.map((schema) => problemWith(kernel, schema));
      const [[definition], [schema], [problem]] = [definitions, schemas, problems];
      if (!definition || !schema || problems.includes(undefined)) continue;
      yield {
        op: name,
        message: `The ${titleOf(kernel)} of ${name} ${problem}.`,
        at: kernel,
        span: beside(kernel, kernel.nameSpan),
        related: schemaNote(definition),
        fixes: () => (definition.schema ? copyingParameters(kernel, schema, registry) : []),
      };
    }
  },
});

export function problemWith({ parameters, takesKeySet }: KernelFunction, schema: Schema): string | undefined {
  if (schema.variadic) return undefined;
  const positional = parameters.filter(isPositional).slice(takesKeySet ? 1 : 0);
  const passed = schema.arguments.filter(({ keywordOnly }) => !keywordOnly);
  const named = schema.arguments.filter(({ keywordOnly }) => keywordOnly);
  const byName = [...positional.slice(passed.length), ...parameters.filter(({ kind }) => kind === "keyword-only")];
  const takesRest = (stars: string) => parameters.some(({ kind }) => kind === stars);
  const names = (items: readonly { name: string }[]) => listed(items.map(({ name }) => name));

  const tooMany = takesRest("*") ? [] : passed.slice(positional.length);
  const absent = passed.filter(({ name }) => !positional.some((each) => each.name === name));
  const unnamed = takesRest("**")
    ? []
    : named.filter(({ name }) => !byName.some((each) => each.name === name && each.kind !== "positional-only"));
  const untaken = [...(absent.length === tooMany.length ? absent : tooMany), ...unnamed];
  if (untaken.length > 0) return `has no parameter for ${names(untaken)}. Such a call raises a TypeError`;

  const required = (each: KernelParameter | undefined) => each !== undefined && each.default === undefined;
  const surplus = byName.filter((each) => required(each) && !named.some(({ name }) => name === each.name));
  if (surplus.length > 0) return `needs ${names(surplus)}, which the schema lacks. Every call raises a TypeError`;

  const omitted = [
    ...passed.filter((argument, index) => mayBeOmitted(schema, argument) && required(positional[index])),
    ...named.filter(
      (argument) => mayBeOmitted(schema, argument) && required(byName.find(({ name }) => name === argument.name)),
    ),
  ];
  if (omitted.length === 0) return undefined;
  return `has no default for ${names(omitted)}. PyTorch leaves out an argument that equals the schema's default, and that call raises a TypeError`;
}
