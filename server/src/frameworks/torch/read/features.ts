// Readers take whatever some release takes, so that one reading serves all releases. Where a registration uses something
// that not every release has, they note it, and `rules/missing-feature.ts` holds that against the user's release.
import type { Fact, Topic } from "../../../core/fact";
import { visibleSpan, type SourceString } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import { isInEveryRelease, NEWEST_TRAITS, type FeatureKind } from "../model/traits";
import { isNamed, required, type Schema } from "../schema";
import type { Site } from "./register";

/** Keyed by its kind and name. */
export interface FeatureUse extends Fact {
  readonly kind: FeatureKind;
  readonly name: string;
  /** Where it is written, if that is not simply the call. */
  readonly written?: Span;
}

export const featureUses: Topic<FeatureUse> = { name: "torch/feature-use" };

export function noteFeature(
  site: Pick<Site, "sink" | "span" | "flow">,
  kind: FeatureKind,
  name: string,
  written?: Span,
) {
  if (isInEveryRelease(kind, name)) return;
  site.sink.add(featureUses, `${kind} ${name}`, { span: site.span, kind, name, written }, site.flow);
}

export function noteSchemaFeatures(site: Site, written: SourceString, schema: Schema): void {
  const { value } = written;
  for (const { 0: name, index } of value.matchAll(/(?<=[(,>]\s*)(?:Dimname|SymBool)\b/g))
    noteFeature(site, "schemaTypes", name, visibleSpan(written, index, index + name.length));
  for (const { type, writtenDefault = "" } of value.includes("ScalarType") ? schema.arguments : []) {
    const name = writtenDefault.trim();
    const isDtype = isNamed(required(type), "ScalarType") && Object.hasOwn(NEWEST_TRAITS.dtypes, name);
    if (isDtype) noteFeature(site, "dtypes", name, visibleSpan(written));
  }
}
