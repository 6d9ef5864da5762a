import { uniqueBy } from "../../../core/collections";
import type { Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { spanKey } from "../../../core/span";
import { definitions, dependents, kernels } from "../model/facts";
import { gatherOp } from "../model/op";

/** Renames an op in all its registrations. No fix where one of them computes the name, or the new one is taken. */
export function renamingOp(title: string, op: string, name: string, registry: Registry): Fix[] {
  const facts = [
    ...registry.getAnywhere(definitions, op),
    ...registry.getAnywhere(kernels, op),
    ...registry.getAnywhere(dependents, op),
  ];
  const spans = facts.flatMap(({ nameSpan }) => nameSpan ?? []);
  if (spans.length < facts.length || gatherOp(name, registry).definition) return [];
  return [{ title, edits: uniqueBy(spans, spanKey).map((span) => ({ span, text: name })) }];
}
