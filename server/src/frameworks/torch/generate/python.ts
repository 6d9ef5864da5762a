import { posix } from "node:path";
import { groupBy } from "../../../core/collections";
import { indentationAt, type Edit } from "../../../core/edit";
import { UserError } from "../../../core/errors";
import type { Generator } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { torchCatalog } from "../model/catalog";
import { definitions, kernels, type TorchDefinition, type TorchKernel } from "../model/facts";
import { DEVICE_TYPES, deviceTypeOf, EXPLICIT, IMPLICIT, PYTHON_KEYS } from "../model/keys";
import { schemaOf, startingWith } from "../model/known-ops";
import { gatherOp, isShipped } from "../model/op";
import { joinOpName, splitOpName } from "../model/op-name";
import { isParameterType, isResultType } from "../read/python/custom-op/annotations";
import { aliasOf, isDispatchedOn, isMutated, printType, type Schema } from "../schema";
import { parameterName } from "./python-signature";
import { printStub } from "./python-stub";
import { adding, freshName, indentUnit } from "../../../syntax/python/edit/module-text";
import { missingImports } from "./python-imports";
import { firstKeyFor, knownSchema, newSchema } from "./schemas";

const NEVER_IMPORTED = /\/(setup|conftest|test_\w*|\w*_test)\.py$|\/(tests?|benchmarks?)\/[^/]*$/;
const OFFERED_KEYS = ["CPU", "CUDA", "MPS", "XPU", "XLA", "PrivateUse1", EXPLICIT];
const NAMES_IN_STUBS =
  /^(torch|int|float|bool|str|list|tuple|Optional|Sequence|NotImplementedError|as|del|is|not|with|class|global|import|raise|assert)$/;

export const newPythonOperator: Generator = {
  id: "torch/python-operator",
  command: "newOperator",
  title: "PyTorch operator in Python",
  applies: ({ file }) => isPython(file),
  question: ({ file }, registry) => ({
    prompt: "The new operator's schema",
    example: `${ownNamespace(file, registry) ?? "demo"}::blend(Tensor x, Tensor y, float weight=0.5) -> Tensor`,
  }),
  generate({ file, answer }, registry) {
    const schema = newSchema(answer, ownNamespace(file, registry), registry);
    const hidden = NAMES_IN_STUBS.test(functionName(schema))
      ? functionName(schema)
      : schema.arguments.find(({ name }) => name === "torch")?.name;
    if (hidden !== undefined)
      throw new UserError(`The generated code needs Python's own ${hidden}. Choose another name.`);
    const text = registry.text(file) ?? "";
    const written = answer
      .trim()
      .replace(/^[^(]*/, "")
      .replace(/\s+/g, " ")
      .replace(/\) ?-> ?/, ") -> ");
    const code = printOperator(schema, JSON.stringify(written), text);
    return adding(file, text, code, { imports: missingImports(text, code) });
  },
};

export const addPythonKernel: Generator = {
  id: "torch/python-kernel",
  command: "addKernel",
  title: "PyTorch kernel in Python",
  applies: ({ file, op }, registry) => isPython(file) && op !== undefined && schemaOf(op, registry) !== undefined,
  question: ({ op = "" }, registry) => ({
    prompt: `The backend for the new kernel of ${op}`,
    choices: OFFERED_KEYS.filter((key) => refusalOfKernel(op, key, registry) === undefined),
  }),
  generate({ file, op = "", answer }, registry) {
    const key = DEVICE_TYPES.get(answer.trim().toLowerCase()) ?? answer.trim();
    const refusal = PYTHON_KEYS.has(key) ? refusalOfKernel(op, key, registry) : `"${answer}" is not a dispatch key.`;
    if (refusal !== undefined) throw new UserError(refusal);
    // Only `register_kernel` fills a slot of a `custom_op`, and it takes devices.
    const device = deviceTypeOf(key);
    const isSlot =
      gatherOp(op, registry).definition?.origin === "custom_op" && (device !== undefined || key === EXPLICIT);
    const decorator = isSlot
      ? `@torch.library.register_kernel("${op}", ${device === undefined ? "None" : `"${device}"`})`
      : `@torch.library.impl("${op}", "${key}")`;
    return addFunction(
      definingModule(op, registry) ?? file,
      op,
      decorator,
      key === EXPLICIT ? "default" : key,
      registry,
    );
  },
};

export const addFake: Generator = {
  id: "torch/fake",
  command: "addFake",
  title: "PyTorch fake",
  applies: ({ op }, registry) =>
    op !== undefined && schemaOf(op, registry) !== undefined && refusalOfKernel(op, "Meta", registry) === undefined,
  refusal: (op, registry) =>
    schemaOf(op, registry) === undefined ? `The schema of ${op} is not known.` : refusalOfKernel(op, "Meta", registry),
  generate({ file, op = "" }, registry) {
    const refusal = refusalOfKernel(op, "Meta", registry);
    if (refusal !== undefined) throw new UserError(refusal);
    return addFunction(moduleBeside(file, op, registry), op, `@torch.library.register_fake("${op}")`, "fake", registry);
  },
};

function isPython(file: string): boolean {
  return file.endsWith(".py");
}

function refusalOfKernel(name: string, key: string, registry: Registry): string | undefined {
  const taken = gatherOp(name, registry).kernels.filter(
    (each) => isShipped(each) && !(each.implied && each.origin === "custom_op"),
  );
  const has = (wanted: string) => taken.some((kernel) => kernel.key === wanted);
  if (has(key)) return `${name} already has ${key === "Meta" ? "a fake or a Meta kernel" : `a ${key} kernel`}.`;
  const clashes = has(IMPLICIT) && (key === "Meta" || key === EXPLICIT);
  return clashes ? `${name} has a ${IMPLICIT} kernel, which already serves every backend.` : undefined;
}

/** A `custom_op` where PyTorch allows one, with the schema spelled out unless the annotations say all of it. */
function printOperator(schema: Schema, written: string, text: string): string {
  const op = joinOpName(schema);
  const indent = indentUnit(text);
  const name = freshName(functionName(schema), text);
  const stub = (decorator: string, functionName: string, fake = false) =>
    printStub({ decorator, name: functionName, schema, fake, indent });

  const hasKeywordTensor = schema.arguments.some(({ type, keywordOnly }) => keywordOnly && isDispatchedOn(type));
  if (hasKeywordTensor || schema.variadic || schema.returns.some(({ type }) => aliasOf(type))) {
    return [
      `torch.library.define("${op}", ${written})\n`,
      stub(`@torch.library.impl("${op}", "${firstKeyFor(schema)}")`, freshName(`_${name}_kernel`, text)),
      stub(`@torch.library.register_fake("${op}")`, freshName(`_${name}_fake`, text), true),
    ].join("\n\n");
  }
  const mutated = schema.arguments.filter(isMutated).map((argument) => `"${argument.name}"`);
  const options = [`"${op}"`, `mutates_args=(${mutated.join(", ")}${mutated.length === 1 ? "," : ""})`];
  const list = isInferable(schema)
    ? options.join(", ")
    : `\n${[...options, `schema=${written}`].map((option) => `${indent}${option},\n`).join("")}`;
  return [stub(`@torch.library.custom_op(${list})`, name), stub(`@${name}.register_fake`, "_", true)].join("\n\n");
}

function isInferable(schema: Schema): boolean {
  const isPlain = schema.arguments.every(
    (each) =>
      isParameterType(printType(each.type)) && !each.default?.startsWith("[") && parameterName(each) === each.name,
  );
  return isPlain && schema.returns.every(({ name, type }) => name === "" && isResultType(printType(type)));
}

export function functionName({ name, overload }: Schema): string {
  return overload ? `${name}_${overload}` : name;
}

function addFunction(file: string, op: string, decorator: string, role: string, registry: Registry): readonly Edit[] {
  const schema = knownSchema(op, registry);
  const text = registry.text(file) ?? "";
  const name = freshName(`_${functionName(schema)}_${role.toLowerCase()}`, text);
  const code = printStub({
    decorator,
    name,
    schema,
    fake: role === "fake" || role === "Meta",
    indent: indentUnit(text),
  });
  return addBesideRegistrations(file, op, code, registry);
}

export function addBesideRegistrations(file: string, op: string, code: string, registry: Registry): readonly Edit[] {
  const text = registry.text(file) ?? "";
  // What stands in a function or a branch may run at any later time, so only the module's end surely follows it.
  const starts = registrationsOf(op, registry).flatMap(({ span }) => (span.file === file ? [span.start] : []));
  const isPlain = starts.length > 0 && starts.every((start) => indentationAt(text, start) === "");
  return adding(file, text, code, {
    after: isPlain ? starts.reduce((a, b) => Math.max(a, b)) : undefined,
    imports: missingImports(text, code),
  });
}

function registrationsOf(op: string, registry: Registry): (TorchDefinition | TorchKernel)[] {
  return [...registry.get(definitions, op), ...registry.get(kernels, op)];
}

function definingModule(op: string, registry: Registry): string | undefined {
  const file = gatherOp(op, registry).definition?.span.file;
  return file !== undefined && isPython(file) ? file : undefined;
}

/**
 * A fake or a formula counts only if its module is imported. So it goes beside the op's Python definition, or else with the
 * other registrations of its namespace. Only where there are none does it go into the open file, or a new module.
 */
export function moduleBeside(current: string, op: string, registry: Registry): string {
  const defining = definingModule(op, registry);
  if (defining !== undefined) return defining;
  const { namespace } = splitOpName(op);
  const inPython = startingWith(`${namespace}::`, registry.keys(kernels))
    .flatMap((each) => registry.get(kernels, each))
    .filter((kernel) => isPython(kernel.span.file) && isShipped(kernel));
  const fakes = inPython.filter((kernel) => kernel.fake);
  const own = fakes.find((kernel) => kernel.op === op) ?? inPython.find(({ span }) => span.file === current);
  if (own) return own.span.file;
  const byFile = groupBy(fakes.length > 0 ? fakes : inPython, ({ span }) => span.file);
  const [best] = [...byFile].sort(([, a], [, b]) => b.length - a.length);
  if (!best && isPython(current) && !NEVER_IMPORTED.test(current)) return current;
  const near = isPython(current) ? (gatherOp(op, registry).definition?.span.file ?? "") || current : current;
  return best?.[0] ?? `${posix.dirname(near).replace(/\/csrc(\/.*)?$/, "")}/${namespace}_fakes.py`;
}

function ownNamespace(file: string, registry: Registry): string | undefined {
  const written = registry.keys(definitions).flatMap((op) => registrationsOf(op, registry));
  const namespacesOf = (facts: readonly (TorchDefinition | TorchKernel)[]) =>
    [...groupBy(facts, ({ op }) => splitOpName(op).namespace).keys()].filter(
      (each) => !registry.catalog(torchCatalog)?.claims(each),
    );
  const [only, ...others] = namespacesOf(written);
  return namespacesOf(written.filter(({ span }) => span.file === file))[0] ?? (others.length === 0 ? only : undefined);
}
