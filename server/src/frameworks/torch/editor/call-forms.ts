import { callForm, type CallForm } from "../../../core/call-form";
import type { Registry } from "../../../core/registry";
import { withShortFloats } from "../../../core/text/wording";
import { lookUp, schemaOf } from "../model/known-ops";
import { parsePrinted, printSchema, printType } from "../schema";

/** The schema of each overload that a use may mean, those that write to `out` last. */
export function callForms(name: string, registry: Registry): CallForm[] {
  const isOut = (op: string) => Number(/[._]out$/.test(op));
  return lookUp(name, registry)
    .sort((a, b) => isOut(a) - isOut(b))
    .flatMap((op) => {
      const schema = parsePrinted(schemaOf(op, registry));
      if (!schema) return [];
      const written = schema.arguments.map(({ name, type, keywordOnly, default: value }) => ({
        name,
        keywordOnly,
        text: `${printType(type)} ${name}${value === undefined ? "" : `=${withShortFloats(value)}`}`,
      }));
      return [callForm(op, written, printSchema({ ...schema, arguments: [] }).replace(/^[^)]*\)/, ""))];
    });
}
