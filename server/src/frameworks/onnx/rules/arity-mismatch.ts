import { insertAt, type Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { counted } from "../../../core/text/wording";
import { joinOpName } from "../../torch/model/op-name";
import { isIncomplete } from "../../torch/rules/evidence";
import type { Schema } from "../../torch/schema";
import { descriptorFor } from "../model/descriptors";
import type { Descriptors } from "../model/facts";
import { schemasServedBy } from "../model/ops";
import type { SymbolicGroup } from "../dispatch/table";

/** A node has every argument of its schema, defaults included, and `parse_args` raises on one that it has no word for. */
export const arityMismatch = rule({
  code: "onnx/arity-mismatch",
  severity: "error",
  summary: "A symbolic, or its parse_args, cannot take the op's arguments.",
  *check(group: SymbolicGroup, registry: Registry) {
    const described = group.symbolics.filter((symbolic) => symbolic.descriptors);
    if (described.length === 0) return;
    // A symbolic may be meant for some overloads only, so it is wrong only if it can take none.
    const shortest = schemasServedBy(group.name, registry)?.toSorted(
      (a, b) => a.arguments.length - b.arguments.length,
    )[0];
    for (const symbolic of described) {
      const { descriptors } = symbolic;
      if (!shortest || !descriptors || descriptors.count >= shortest.arguments.length) continue;
      if (isIncomplete("definition", { ...shortest, name: group.name }, symbolic, registry)) continue;
      const isBeside = descriptors.span.file === symbolic.span.file;
      yield {
        op: group.name,
        at: symbolic,
        span: isBeside ? descriptors.span : undefined,
        message:
          `${joinOpName(shortest)} has ${counted(shortest.arguments.length, "argument")}, but parse_args on ` +
          `${symbolic.function} has ${counted(descriptors.count, "descriptor")}. The export raises AssertionError.`,
        related: [
          isBeside
            ? { span: symbolic.span, message: "Registered here." }
            : { span: descriptors.span, message: "The descriptors." },
        ],
        fixes: () => addDescriptors(descriptors, shortest, registry),
      };
    }
  },
});

function addDescriptors({ count, last, span }: Descriptors, schema: Schema, registry: Registry): Fix[] {
  if (count > 0 && !last) return [];
  const quote = last && registry.text(last.file)?.[last.start] === "'" ? "'" : '"';
  const missing = schema.arguments
    .slice(count)
    .map(({ type }) => quote + descriptorFor(type) + quote)
    .join(", ");
  const edit = last ? insertAt(last.file, last.end, `, ${missing}`) : insertAt(span.file, span.end - 1, missing);
  return [{ title: `Add ${missing} to parse_args`, edits: [edit] }];
}
