import { insertAt, type Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { counted, listed } from "../../../core/text/wording";
import { traitsIn } from "../model/catalog";
import type { TorchOp } from "../model/op";
import { formulas, type Formula, type FunctionResult } from "../read/python/facts";
import { isDispatchedOn, type Schema } from "../schema";
import {
  beside,
  definitionsFor,
  isShared,
  schemaNote,
  titled,
  wrongResults,
  type Definitions,
} from "./python-functions";

export const gradientCount = rule({
  code: "torch/gradient-count",
  severity: "error",
  summary: "A backward formula does not return one gradient for each positional argument.",
  *check(op: TorchOp, registry: Registry) {
    for (const formula of registry.get(formulas, op.name)) {
      const { backward } = formula;
      const met = definitionsFor(op, formula);
      if (!met || !backward) continue;
      const inputs = positionalArguments(met.schemas[0]);
      for (const result of miscountedResults(formula, met, registry)) {
        yield {
          op: op.name,
          at: formula,
          span: beside(formula, result.span),
          message:
            `The ${titled("backward formula", backward.name)} returns ${counted(countOf(result) ?? 0, "gradient")}, not ${inputs.length}. ${op.name} has ` +
            `${counted(inputs.length, "positional argument")} (${listed(inputs.map(({ name }) => name))}), so backward() raises.`,
          related: schemaNote(met.definitions[0]),
          fixes: () => (isShared(backward, registry) ? [] : adjustingNones(result, met.schemas[0], registry)),
        };
      }
    }
  },
});

export function miscountedResults({ backward }: Formula, met: Definitions, registry: Registry): FunctionResult[] {
  const isWrongFor = (result: FunctionResult, schema: Schema, at: number) => {
    const [count, inputs] = [countOf(result), positionalArguments(schema)];
    if (count === undefined || schema.variadic) return false;
    const nones = result.shape && "trailingNones" in result.shape ? result.shape.trailingNones : 0;
    if (count > inputs.length) return !(traitsIn(registry).ignoresExtraGradients && count - nones <= inputs.length);
    // A call that leaves trailing defaults out needs no gradients for them. Without `schema`, any argument may have one.
    const needed = met.definitions[at]?.schema ? inputs.findLastIndex((each) => each.default === undefined) + 1 : 0;
    return count < needed;
  };
  return backward
    ? wrongResults(backward, (result) => met.schemas.every((schema, at) => isWrongFor(result, schema, at)), registry)
    : [];
}

function positionalArguments(schema: Schema) {
  return schema.arguments.filter(({ keywordOnly }) => !keywordOnly);
}

/** Only a tuple is several gradients. A list is one, for an argument that is a list of tensors. */
function countOf({ shape }: FunctionResult): number | undefined {
  return shape && (shape.kind === "tuple" ? shape.length : 1);
}

/** Only where the gradients that are added or dropped can be nothing but `None`. */
function adjustingNones({ span, shape }: FunctionResult, schema: Schema, registry: Registry): Fix[] {
  const inputs = positionalArguments(schema);
  const text = registry.text(span.file)?.slice(span.start, span.end) ?? "";
  if (shape?.kind !== "tuple" || !/^return [^(#][^#]*[^,\s]$/.test(text) || !text.includes(",")) return [];
  const values = shape.length - shape.trailingNones;
  // With a tensor after another argument, a new argument may have gone anywhere in between.
  const leadingTensors = inputs.findLastIndex(({ type }) => isDispatchedOn(type)) + 1;
  if (values !== leadingTensors || !inputs.slice(0, values).every(({ type }) => isDispatchedOn(type))) return [];
  const missing = inputs.length - shape.length;
  if (missing > 0) {
    const names = listed(inputs.slice(shape.length).map(({ name }) => name));
    return [{ title: `Return None for ${names}`, edits: [insertAt(span.file, span.end, ", None".repeat(missing))] }];
  }
  const surplus = new RegExp(String.raw`(?:,\s*None){${-missing}}$`).exec(text);
  const edit = surplus && { span: { ...span, start: span.start + surplus.index }, text: "" };
  return edit ? [{ title: `Remove the last ${missing === -1 ? "None" : `${-missing} Nones`}`, edits: [edit] }] : [];
}
