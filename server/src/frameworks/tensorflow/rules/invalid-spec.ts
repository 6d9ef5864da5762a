import { indentationAt, replacing, type Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { encloses } from "../../../core/span";
import { isDType, specName, type DType } from "../model/dtypes";
import type { TensorFlowDefinition, SpecRepair } from "../model/facts";
import type { TensorFlowOp } from "../model/op";
import { renamingOp } from "./rename";

export const invalidSpec = rule({
  code: "tf/invalid-spec",
  severity: "error",
  summary: "An op's name or an Attr, Input or Output spec is one that TensorFlow refuses.",
  *check(op: TensorFlowOp, registry: Registry) {
    for (const definition of op.definitions) {
      for (const { message, span, repairs } of definition.problems ?? []) {
        const isInPlace = encloses(definition.span, span);
        yield {
          op: op.name,
          at: definition,
          span: isInPlace ? span : undefined,
          message: `${message} TensorFlow refuses ${op.name} as it loads.`,
          related: isInPlace ? [] : [{ span, message: "The spec is written here." }],
          fixes: () => repairs.flatMap((repair) => fixesOf(repair, definition, registry)),
        };
      }
      const missing = op.catalog?.release.isPinned
        ? dtypesIn(definition).find((dtype) => !op.catalog?.traits.dtypes.includes(dtype))
        : undefined;
      if (missing === undefined) continue;
      const version = op.catalog?.release.version;
      yield {
        op: op.name,
        at: definition,
        message: `TensorFlow ${version} has no type ${specName(missing)}, and refuses ${op.name} as it loads.`,
      };
    }
  },
});

/** The reader takes the types of the newest release. */
function dtypesIn({ opDef }: TensorFlowDefinition): DType[] {
  const { inputArg = [], outputArg = [], attr = [] } = opDef ?? {};
  const values = attr.flatMap(({ allowedValues, defaultValue }) => [allowedValues, defaultValue]);
  return [
    ...[...inputArg, ...outputArg].map(({ type }) => type),
    ...values.flatMap((value) => [value?.type, ...(value?.list?.type ?? [])]),
  ].filter(isDType);
}

function fixesOf(repair: SpecRepair, { op, chainEnd, span }: TensorFlowDefinition, registry: Registry): Fix[] {
  if (repair.kind === "replace") return replacing(repair.title, repair.span, repair.text);
  if (repair.kind === "rename-op") return renamingOp(repair.title, op, repair.name, registry);
  if (!chainEnd) return [];
  const text = registry.text(chainEnd.file) ?? "";
  const hasLinePerCall = encloses(span, chainEnd) && text.slice(span.start, chainEnd.start).includes("\n");
  const lead = hasLinePerCall ? `\n${indentationAt(text, chainEnd.start)}` : "";
  return replacing(repair.title, chainEnd, `${lead}.Attr("${repair.spec}")`);
}
