import { UserError } from "../../../core/errors";
import type { Registry } from "../../../core/registry";
import { EXPLICIT } from "../model/keys";
import { schemaOf } from "../model/known-ops";
import { joinOpName } from "../model/op-name";
import { hasTensorArgument, parsePrinted, parseSchema, type Schema } from "../schema";
import { PYTHON_ONLY_KEYWORDS } from "./python-signature";

/** The schema that the user typed for a new operator, in the file's namespace unless it has its own. */
export function newSchema(answer: string, fileNamespace: string | undefined, registry: Registry): Schema {
  const { value, problem } = parseSchema(answer.trim());
  if (problem) throw new UserError(`That is not a schema: ${problem.message}.`);
  const namespace = value.namespace || fileNamespace;
  if (!namespace) throw new UserError(`Start the schema with a namespace, as in demo::${value.name}.`);
  const schema = { ...value, namespace };
  const keyword = [namespace, value.name, value.overload].find((name) => name && PYTHON_ONLY_KEYWORDS.has(name));
  if (keyword) throw new UserError(`"${keyword}" is a Python keyword, so torch.ops could not reach the op.`);
  const names = value.arguments.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) throw new UserError(`The schema has two arguments named ${repeated}.`);
  if (schemaOf(joinOpName(schema), registry) === undefined) return schema;
  throw new UserError(`${joinOpName(schema)} is already defined. Give the new operator another name or an overload.`);
}

/** The schema of the op that the user wants a function for. */
export function knownSchema(op: string, registry: Registry): Schema {
  const schema = parsePrinted(schemaOf(op, registry));
  if (!schema) throw new UserError(`The schema of ${op} is not known.`);
  return schema;
}

/** With no tensor to dispatch on, a device's kernel would never be chosen. */
export function firstKeyFor(schema: Schema): string {
  return hasTensorArgument(schema) ? "CPU" : EXPLICIT;
}
