import { uniqueBy } from "../../../core/collections";
import type { Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import type { TorchDefinition } from "../model/facts";
import { EXPLICIT, isBackendKey } from "../model/keys";
import type { TorchOp } from "../model/op";
import type { KernelFunction } from "../read/python/facts";
import { isMutated, isNamed, required, type Schema, type SchemaArgument } from "../schema";
import { argumentFor, beside, kernelFunctionsOf, schemaNote, titleOf } from "./python-functions";
import { stringEdits } from "./fixes/string-edits";

/** PyTorch's own ops write to these without a mark, as do some internal ones such as `_copy_from`. */
const UNMARKED_STATE = /^(running_mean|running_var|noise)$/;

/** The compiler believes the schema, so it drops or reorders a write that is not declared there. */
export const undeclaredMutation = rule({
  code: "torch/undeclared-mutation",
  severity: "warning",
  summary: "A kernel writes to an argument that the schema does not mark.",
  *check(op: TorchOp, registry: Registry) {
    for (const { kernel, definitions, schemas } of kernelFunctionsOf(op, registry)) {
      const [[definition], [schema]] = [definitions, schemas];
      for (const { span, argument } of schemas.length === 1 ? undeclaredWrites(kernel, schema) : []) {
        const marker = definition.origin === "custom_op" ? "mutates_args" : "the schema";
        yield {
          op: op.name,
          at: kernel,
          span: beside(kernel, span),
          message: `The ${titleOf(kernel)} of ${op.name} writes to ${argument.name}, which ${marker} does not mark. Under torch.compile, that write may be lost.`,
          related: schemaNote(definition),
          fixes: () => declaringMutation(op, definition, schema, argument, registry),
        };
      }
    }
  },
});

/** The first write to each argument. The compiler traces through a composite kernel, and so sees its writes. */
export function undeclaredWrites(kernel: KernelFunction, schema: Schema) {
  const { key = "" } = kernel;
  const isOpaque = key === EXPLICIT || (isBackendKey(key) && key !== "Meta");
  return uniqueBy(isOpaque ? kernel.writes : [], ({ parameter }) => parameter).flatMap(({ parameter, span }) => {
    const argument = argumentFor(parameter, kernel, schema);
    if (!argument || !isNamed(required(argument.type), "Tensor") || isMutated(argument)) return [];
    const isByDesign =
      schema.namespace === "aten" && (schema.name.startsWith("_") || UNMARKED_STATE.test(argument.name));
    return isByDesign ? [] : [{ span, argument }];
  });
}

/** Not where a mutating op would be refused or could not be compiled: with a backward formula, a tag, or other results than tensors. */
export function declaringMutation(
  op: TorchOp,
  definition: TorchDefinition,
  schema: Schema,
  argument: SchemaArgument,
  registry: Registry,
): Fix[] {
  const hasFormula = op.kernels.some(({ key, implied }) => key.startsWith("Autograd") && !implied);
  const hasPlainResults = schema.returns.every(({ type }) => isNamed(type, "Tensor") && !type.alias);
  if (hasFormula || !hasPlainResults || definition.tag) return [];
  const { written, mutatesArgs, origin } = definition;
  if (origin === "custom_op") {
    const text = mutatesArgs && registry.text(mutatesArgs.file)?.slice(mutatesArgs.start, mutatesArgs.end);
    if (!mutatesArgs || written || !/^[([{]/.test(text ?? "")) return [];
    const names = schema.arguments
      .filter((each) => each === argument || isMutated(each))
      .map(({ name }) => `"${name}"`);
    const edit = { span: mutatesArgs, text: `(${names.join(", ")}${names.length === 1 ? "," : ""})` };
    return [{ title: `Add ${argument.name} to mutates_args`, edits: [edit] }];
  }
  const start = written?.value.search(new RegExp(String.raw`\bTensor\??\s+${argument.name}\b`)) ?? -1;
  const set = [..."abcdefghijklmnopqrstuvwxyz"].find(
    (letter) => !new RegExp(String.raw`[(|]${letter}[!)| ]`).test(written?.value ?? ""),
  );
  const end = start + "Tensor".length;
  const edits =
    written && start >= 0 && set ? stringEdits(written, [{ start, end, text: `Tensor(${set}!)` }]) : undefined;
  const elsewhere = definition.span.file.slice(definition.span.file.lastIndexOf("/") + 1);
  return edits ? [{ title: `Mark ${argument.name} as Tensor(${set}!) in ${elsewhere}`, edits }] : [];
}
