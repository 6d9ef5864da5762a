import type { SourceString } from "../../core/text/source-string";
import type { Span } from "../../core/span";

/** An alias is the node that it names, so one node may stand in several places. */
export type YamlNode = YamlScalar | YamlSequence | YamlMapping;

export interface YamlScalar {
  readonly kind: "scalar";
  readonly span: Span;
  /** Not resolved to a type: `True` and `1` are text, and a missing value is empty. */
  readonly text: SourceString;
}

interface YamlSequence {
  readonly kind: "sequence";
  readonly span: Span;
  readonly items: readonly YamlMember[];
}

interface YamlMapping {
  readonly kind: "mapping";
  readonly span: Span;
  /** As written, repeated keys included, after those that `<<` merges in. */
  readonly fields: readonly YamlField[];
}

export interface YamlMember {
  readonly value: YamlNode;
  /** The text whose deletion takes this member out and leaves the others as they are, where there is such a text. */
  readonly removal?: Span;
}

export interface YamlField extends YamlMember {
  readonly key: SourceString;
}

export function fieldsOf(node: YamlNode | undefined): readonly YamlField[] {
  return node?.kind === "mapping" ? node.fields : [];
}

export function itemsOf(node: YamlNode | undefined): readonly YamlMember[] {
  return node?.kind === "sequence" ? node.items : [];
}

/** Of repeated keys, the last counts. */
export function fieldNamed(node: YamlNode | undefined, name: string): YamlField | undefined {
  return fieldsOf(node).findLast((field) => field.key.value === name);
}

/** Undefined for a collection and for a missing value. */
export function textOf(node: YamlNode | undefined): SourceString | undefined {
  return node?.kind === "scalar" && node.text.value !== "" ? node.text : undefined;
}

/** By YAML 1.1, which Python's loader follows. */
export function isTrue(node: YamlNode | undefined): boolean {
  return /^(true|yes|on)$/i.test(textOf(node)?.value ?? "");
}
