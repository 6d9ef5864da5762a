import { unique } from "../../../core/collections";
import type { Edit } from "../../../core/edit";
import { UserError } from "../../../core/errors";
import type { GenerationRequest, Generator } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { parameterName } from "../../torch/generate/python-signature";
import { adding, freshName, indentUnit } from "../../../syntax/python/edit/module-text";
import { missingImports } from "../../torch/generate/python-imports";
import { knownSchema } from "../../torch/generate/schemas";
import { schemaOf } from "../../torch/model/known-ops";
import { splitOpName } from "../../torch/model/op-name";
import { innermost, isNamed, required, type SchemaArgument, type Schema } from "../../torch/schema";
import { descriptorFor } from "../model/descriptors";
import { symbolics } from "../model/facts";
import { symbolicNameOf } from "../model/names";
import { groupFor } from "../model/ops";
import { FIRST_OPSET, LAST_OPSET, PIVOT_OPSET, TARGETS } from "../model/opsets";
import { finalSlots } from "../dispatch/table";

const HELPERS = "torch.onnx.symbolic_helper";
const NEW_MODULE = "onnx_symbolics.py";

/** The suffix by which `g.op` knows an attribute's type. */
const ATTRIBUTE_KINDS = new Map(Object.entries({ i: "i", is: "i", b: "i", f: "f", fs: "f", s: "s" }));

export const symbolicGenerator: Generator = {
  id: "onnx/symbolic",
  command: "addKernel",
  title: "ONNX symbolic",
  applies: ({ op }, registry) => op !== undefined && schemaOf(op, registry) !== undefined,
  question({ op = "" }, registry) {
    const slots = finalSlots(groupFor(op, registry));
    const free = TARGETS.filter((opset) => slots.get(opset)?.layer !== "custom");
    // One at the pivot serves every export, unless PyTorch has nearer functions, which it must then replace one by one.
    const likely = [...slots.keys()].sort((a, b) => b - a).concat(PIVOT_OPSET);
    const choices = unique([...likely.filter((opset) => free.includes(opset)), ...free]).map(String);
    return { prompt: `The opset from which the symbolic serves ${symbolicNameOf(op)}`, choices };
  },
  generate,
};

function generate({ file: current, op = "", answer }: GenerationRequest, registry: Registry): readonly Edit[] {
  const schema = knownSchema(op, registry);
  const opset = Number(answer);
  if (!TARGETS.includes(opset))
    throw new UserError(`"${answer}" is not an opset from ${FIRST_OPSET} to ${LAST_OPSET}.`);
  const name = symbolicNameOf(op);
  const taken = finalSlots(groupFor(op, registry)).get(opset);
  if (taken?.layer === "custom")
    throw new UserError(`${name} already has a symbolic at opset ${opset}: ${taken.function}.`);

  const file = moduleFor(current, schema.namespace, registry);
  const text = registry.text(file) ?? "";
  const base = splitOpName(name).name.replace(/^_+|_+$/g, "");
  const fn = freshName(`${base}_symbolic`, text);
  const lines = [
    `@${HELPERS}.parse_args(${schema.arguments.map(({ type }) => `"${descriptorFor(type)}"`).join(", ")})`,
    `def ${fn}(${["g", ...schema.arguments.map(parameterOf)].join(", ")}):`,
    `${indentUnit(text)}return ${printNode(base, schema)}`,
    "",
    "",
    `torch.onnx.register_custom_op_symbolic("${name}", ${fn}, ${opset})`,
  ];
  const code = `${lines.join("\n")}\n`;
  return adding(file, text, code, { imports: missingImports(text, code) });
}

/** From C++ or YAML, the code goes where the namespace's other symbolics are, or else into a new module. */
function moduleFor(current: string, namespace: string, registry: Registry): string {
  if (current.endsWith(".py")) return current;
  const siblings = registry.keys(symbolics).filter((name) => name.startsWith(`${namespace}::`));
  const home = siblings.flatMap((name) => registry.get(symbolics, name)).find((each) => each.scope.role === "main");
  return home?.span.file ?? current.replace(/[^/]*$/, NEW_MODULE);
}

/** One node of a custom domain, with the tensors as its inputs and the constants as its attributes. */
function printNode(base: string, schema: Schema): string {
  const domain = schema.namespace === "aten" ? "custom" : schema.namespace;
  const type = base.replace(/(?:^|_+)(.)/g, (_, first: string) => first.toUpperCase());
  const parts = [
    `"${domain}::${type}"`,
    ...schema.arguments.flatMap(printInput),
    ...schema.arguments.flatMap(printAttribute),
  ];
  if (schema.returns.length > 1) parts.push(`outputs=${schema.returns.length}`);
  return `g.op(${parts.join(", ")})`;
}

function printInput(argument: SchemaArgument): string[] {
  const [name, type] = [parameterOf(argument), required(argument.type)];
  if (!isNamed(innermost(type), "Tensor") && !isNamed(type, "Scalar")) return [];
  return [type.kind === "list" ? `*${HELPERS}._unpack_list(${name})` : name];
}

function printAttribute(argument: SchemaArgument): string[] {
  const kind = ATTRIBUTE_KINDS.get(descriptorFor(argument.type));
  return kind ? [`${argument.name}_${kind}=${parameterOf(argument)}`] : [];
}

function parameterOf(argument: SchemaArgument): string {
  return argument.name === "g" ? "g_" : parameterName(argument);
}
