import { UserError } from "../../../core/errors";
import type { Generator } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { isBuiltIn } from "../../../core/fact";
import { IMPLICIT } from "../model/keys";
import { gatherOp, isShipped, shapeOf } from "../model/op";
import { refusalOf } from "../rules/refused-call";
import { hasTensorArgument, isDispatchedOn, type Schema } from "../schema";
import { addBesideRegistrations, functionName, moduleBeside } from "./python";
import { parameterName } from "./python-signature";
import { freshName, indentUnit } from "../../../syntax/python/edit/module-text";

/** The names that the two functions need for themselves. */
const RESERVED = new Set(["ctx", "inputs", "output", "keyword_only_inputs"]);

export const addAutograd: Generator = {
  id: "torch/autograd",
  command: "addAutograd",
  title: "PyTorch backward formula",
  applies: ({ op }, registry) => op !== undefined && differentiableSchema(op, registry) !== undefined,
  refusal,
  generate({ file, op = "" }, registry) {
    const schema = differentiableSchema(op, registry);
    if (!schema) throw new UserError(refusal(op));
    const module = moduleBeside(file, op, registry);
    return addBesideRegistrations(module, op, printFormula(op, schema, registry.text(module) ?? ""), registry);
  },
};

function refusal(op: string): string {
  return `${op} has autograd already, or PyTorch takes no backward formula for it.`;
}

/** Undefined where `register_autograd` would raise, would replace something, or has nothing to differentiate. */
function differentiableSchema(name: string, registry: Registry): Schema | undefined {
  const { definition, kernels } = gatherOp(name, registry);
  const schema =
    definition && !isBuiltIn(definition) && definition.origin !== "native_yaml" ? shapeOf(definition) : undefined;
  if (!definition || !schema || schema.variadic || !hasTensorArgument(schema)) return undefined;
  const isTaken = kernels.some(
    (kernel) =>
      !kernel.implied &&
      isShipped(kernel) >= isShipped(definition) &&
      (kernel.key.startsWith("Autograd") || kernel.key === IMPLICIT),
  );
  const isRefused = refusalOf({ key: "Autograd", origin: definition.origin }, schema) !== undefined;
  return isTaken || isRefused || !schema.returns.some(({ type }) => isDispatchedOn(type)) ? undefined : schema;
}

function printFormula(op: string, schema: Schema, text: string): string {
  const indent = indentUnit(text);
  const [setup, backward] = ["setup_context", "backward"].map((role) =>
    freshName(`_${functionName(schema)}_${role}`, text),
  );
  const positional = schema.arguments.filter(({ keywordOnly }) => !keywordOnly);
  const inputs = positional.map(parameterName).map((name) => (RESERVED.has(name) ? `${name}_` : name));
  const keywords = positional.length < schema.arguments.length ? "keyword_only_inputs, " : "";
  const incoming = schema.returns.map(({ name }, at, { length }) => (length === 1 ? "grad" : `grad_${name || at}`));
  const outgoing = positional.map(({ type }, at) => (isDispatchedOn(type) ? `grad_${inputs[at]}` : "None"));
  const block = (head: string, lines: readonly string[]) =>
    [head, ...lines.map((line) => indent + line), ""].join("\n");
  return [
    block(`def ${setup}(ctx, inputs, ${keywords}output):`, [
      `${inputs.length === 1 ? `(${inputs.join()},)` : inputs.join(", ")} = inputs`,
      "# TODO: keep what the backward formula needs, tensors with ctx.save_for_backward.",
      `raise NotImplementedError("setup_context of ${op}")`,
    ]),
    block(`def ${backward}(ctx, ${incoming.join(", ")}):`, [
      `# TODO: return ${outgoing.join(", ")}`,
      `raise NotImplementedError("backward formula of ${op}")`,
    ]),
    `torch.library.register_autograd(\n${indent}"${op}", ${backward}, setup_context=${setup}\n)\n`,
  ].join("\n\n");
}
