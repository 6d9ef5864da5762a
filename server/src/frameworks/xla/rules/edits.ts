import { deletion, type Edit } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { encloses, type Span } from "../../../core/span";
import { lowerings, type Lowering } from "../model/facts";

/** The span, if it is part of this lowering alone: written in its own statement, or in a macro that makes no other. */
export function ownSpan(lowering: Lowering, span: Span | undefined, registry: Registry): Span | undefined {
  if (!span || !lowering.via) return span && encloses(lowering.span, span) ? span : undefined;
  const spansOf = ({ nameSpan, chainEnd, constraints, settings }: Lowering) => [
    nameSpan,
    chainEnd,
    ...constraints.flatMap(({ attrSpan, valueSpan }) => [attrSpan, valueSpan]),
    ...settings.map(({ callSpan }) => callSpan),
  ];
  const others = registry.keys(lowerings).flatMap((op) => registry.getAnywhere(lowerings, op));
  const isShared = others.some(
    (other) => other !== lowering && spansOf(other).some((each) => each && encloses(span, each)),
  );
  return isShared ? undefined : span;
}

/** Undefined where the builder's end is shared with other registrations. */
export function appending(lowering: Lowering, calls: readonly string[], registry: Registry): Edit[] | undefined {
  if (calls.length === 0) return [];
  const span = ownSpan(lowering, lowering.chainEnd, registry);
  return span && [{ span, text: calls.map((call) => `.${call}`).join("") }];
}

export function deleting(
  lowering: Lowering,
  spans: readonly (Span | undefined)[],
  registry: Registry,
): Edit[] | undefined {
  const own = spans.flatMap((span) => ownSpan(lowering, span, registry) ?? []);
  return own.length === spans.length ? own.map((span) => deletion(span, registry)) : undefined;
}
