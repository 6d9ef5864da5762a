import { UserError } from "../../../core/errors";
import type { Registry } from "../../../core/registry";
import { schemaOf } from "../known-ops";
import { joinOpName } from "../op-name";
import { parseSchema, type Schema } from "../schema";

/** The schema that the user typed for a new operator, in the file's namespace unless it has its own. */
export function newSchema(answer: string, fileNamespace: string | undefined, registry: Registry): Schema {
  const { value, problem } = parseSchema(answer.trim());
  if (problem) throw new UserError(`That is not a schema: ${problem.message}.`);
  const namespace = value.namespace || fileNamespace;
  if (!namespace) throw new UserError(`Start the schema with a namespace, as in demo::${value.name}.`);
  const schema = { ...value, namespace };
  if (schemaOf(joinOpName(schema), registry) === undefined) return schema;
  throw new UserError(`${joinOpName(schema)} is already defined. Give the new operator another name or an overload.`);
}
