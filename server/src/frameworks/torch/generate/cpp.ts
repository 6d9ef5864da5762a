import { posix } from "node:path";
import { unique } from "../../../core/collections";
import { UserError } from "../../../core/errors";
import type { Generator, Question } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { torchCatalog } from "../model/catalog";
import { libraries } from "../model/facts";
import { cppKey, DEVICE_TYPES, EXPLICIT, IMPLICIT } from "../model/keys";
import { schemaOf } from "../model/known-ops";
import { gatherOp } from "../model/op";
import { joinOpName, withoutNamespace } from "../model/op-name";
import { parsePrinted, type Schema } from "../schema";
import { fits, refusalOf } from "../signature/compare";
import { CppFile } from "./cpp-file";
import { backendOfFile, definitionHomes, kernelHomes } from "./cpp-home";
import { printBlock } from "./cpp-move";
import { printStub, stubName } from "./cpp-stub";
import { firstKeyFor, knownSchema, newSchema } from "./schemas";

const SOURCE_FILE = /\.(cpp|cc|cxx|c\+\+|cu|hip|mm)$/i;
const OFFERED_KEYS = ["CPU", "CUDA", "MPS", "XPU", "XLA", "PrivateUse1", "Meta", "Autograd", EXPLICIT];

export const newCppOperator: Generator = {
  id: "torch/cpp-operator",
  command: "newOperator",
  title: "PyTorch operator in C++",
  applies: ({ file }) => SOURCE_FILE.test(file),
  question: ({ file }, registry) => ({
    prompt: "The new operator's schema",
    example: `${ownNamespace(new CppFile(file, registry), registry) ?? "demo"}::blend(Tensor x, Tensor y, float weight=0.5) -> Tensor`,
  }),
  followUp({ file, answer }, registry) {
    const { namespace } = newSchema(answer, ownNamespace(new CppFile(file, registry), registry), registry);
    return askingForFile("The file for the definition", definitionHomes(file, namespace, registry), file);
  },
  generate({ file: path, answer, picked }, registry) {
    const current = new CppFile(path, registry);
    const schema = newSchema(answer, ownNamespace(current, registry), registry);
    const homePath = chosenFile(definitionHomes(path, schema.namespace, registry), path, picked);
    const home = homePath === path ? current : new CppFile(homePath, registry);
    const key = firstKeyFor(schema);
    const backend = key === EXPLICIT ? undefined : backendOfFile(path);
    if (backend !== undefined) addKernel(current, schema, backend, registry);
    if (backend === undefined || home !== current) addKernel(home, schema, key, registry);
    addDefinition(home, schema.namespace, answer.trim().replace(/^\w+\s*::\s*/, ""), registry);
    const changed = unique([current, home]).filter((file) => file.edits.length > 0);
    for (const file of changed) file.include();
    return changed.flatMap((file) => file.edits);
  },
};

export const addCppKernel: Generator = {
  id: "torch/cpp-kernel",
  command: "addKernel",
  title: "PyTorch kernel in C++",
  applies: ({ file, op }, registry) =>
    SOURCE_FILE.test(file) && op !== undefined && schemaOf(op, registry) !== undefined,
  question: ({ op = "" }, registry) => ({
    prompt: `The backend for the new kernel of ${op}`,
    choices: freeKeys(op, registry),
  }),
  followUp: ({ file, op = "", answer }, registry) =>
    askingForFile("The file for the new kernel", kernelHomes(file, op, freeKey(answer, op, registry), registry), file),
  refusal: (op, registry) => (schemaOf(op, registry) === undefined ? `The schema of ${op} is not known.` : undefined),
  generate({ file: path, op = "", answer, picked }, registry) {
    const schema = knownSchema(op, registry);
    const key = freeKey(answer, op, registry);
    const file = new CppFile(chosenFile(kernelHomes(path, op, key, registry), path, picked), registry);
    addKernel(file, schema, key, registry);
    file.include();
    return file.edits;
  },
};

function freeKey(answer: string, op: string, registry: Registry): string {
  const key = cppKey(DEVICE_TYPES.get(answer.trim().toLowerCase()) ?? answer.trim());
  if (!key) throw new UserError(`"${answer}" is not a dispatch key.`);
  if (gatherOp(op, registry).kernels.some((kernel) => kernel.key === key))
    throw new UserError(`${op} already has a ${key} kernel.`);
  return key;
}

function askingForFile(prompt: string, files: readonly string[], current: string): Question | undefined {
  return files.length > 1 ? { prompt, choices: files.map((file) => labelOf(file, current)) } : undefined;
}

function chosenFile(files: readonly string[], current: string, picked: readonly string[] = []): string {
  return files.find((file) => picked.includes(labelOf(file, current))) ?? files[0] ?? current;
}

function labelOf(file: string, current: string): string {
  return posix.relative(posix.dirname(current), file);
}

function freeKeys(op: string, registry: Registry): string[] {
  const taken = new Set(gatherOp(op, registry).kernels.map((kernel) => kernel.key));
  const schema = parsePrinted(schemaOf(op, registry));
  const offered = schema && firstKeyFor(schema) === EXPLICIT && taken.size === 0 ? [EXPLICIT] : OFFERED_KEYS;
  return offered.filter((key) => !taken.has(key) && !(key === EXPLICIT && taken.has(IMPLICIT)));
}

function ownNamespace(file: CppFile, registry: Registry): string | undefined {
  const isOwn = (namespace: string) => namespace !== "_" && !registry.catalog(torchCatalog)?.claims(namespace);
  const [only, ...others] = registry.keys(libraries).filter(isOwn);
  return file.blocks.map((library) => library.namespace).find(isOwn) ?? (others.length === 0 ? only : undefined);
}

function addKernel(file: CppFile, schema: Schema, key: string, registry: Registry): void {
  const op = joinOpName(schema);
  const block = file.blocks.findLast((library) => library.namespace === schema.namespace && library.key === key)?.block;
  const stable = block?.stable ?? file.stable;
  const signatures = stable ? [] : gatherOp(op, registry).kernels.flatMap((kernel) => kernel.signature ?? []);
  const model = signatures.find((signature) => !refusalOf(signature) && fits(schema, signature));
  const name = stubName(schema, key, file.text);
  const stub = printStub({ name, schema, key, stable, model });
  const variable = block?.variable ?? "m";
  const statement = `${variable}.impl("${withoutNamespace(op)}", ${stable ? `TORCH_BOX(&${name})` : `&${name}`});`;
  if (block) {
    file.addBefore(block, stub);
    file.addInside(block, statement);
  } else {
    file.append(stub);
    file.append(printBlock({ namespace: writtenNamespace(file, schema.namespace), key, variable, stable }, statement));
  }
}

function addDefinition(file: CppFile, namespace: string, schema: string, registry: Registry): void {
  const block = file.blocks.find(
    (each) => each.namespace === namespace && each.kind !== "IMPL" && !file.isConditional(each.block),
  )?.block;
  const statement = `${block?.variable ?? "m"}.def(${JSON.stringify(schema.replace(/\s+/g, " "))});`;
  if (block) return file.addInside(block, statement);
  const isNew =
    registry.getAnywhere(libraries, namespace).length === 0 && !registry.catalog(torchCatalog)?.opsIn(namespace).length;
  const fragment = printBlock(
    { namespace: writtenNamespace(file, namespace), variable: "m", stable: file.stable },
    statement,
  );
  file.append(isNew ? fragment.replace("_FRAGMENT", "") : fragment);
}

function writtenNamespace(file: CppFile, namespace: string): string {
  return file.blocks.find((library) => library.namespace === namespace)?.block.namespace ?? namespace;
}
