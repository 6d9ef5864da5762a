import {
  COLLECTION_STYLE,
  EVENT_ID,
  getScalarValue,
  SCALAR_STYLE,
  type AliasEvent,
  type Event,
  type MappingEvent,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";
import { lineStart } from "../../core/edit";
import { LimitError } from "../../core/errors";
import { computed, verbatim } from "../../core/text/source-string";
import type { Span } from "../../core/span";
import { fieldsOf, itemsOf, type YamlField, type YamlNode, type YamlScalar } from "./node";

const MAX_ALIASED_VALUES = 100_000;

/** A node, and the text that stands for it here: for an alias, that is not the node's own span. */
interface Placed {
  readonly node: YamlNode;
  readonly start: number;
  readonly end: number;
}

export function buildTree(file: string, text: string, events: readonly Event[]): YamlNode | undefined {
  return new TreeBuilder(file, text, events).next()?.node;
}

class TreeBuilder {
  /** The first event only opens the document. */
  private position = 1;
  /** The end of the last text met, which is where a missing value stands. */
  private offset = 0;
  private aliasedValues = 0;
  private readonly anchors = new Map<string, { readonly node: YamlNode; readonly size: number }>();

  constructor(
    private readonly file: string,
    private readonly text: string,
    private readonly events: readonly Event[],
  ) {}

  /** Undefined at the end of a collection. */
  next(): Placed | undefined {
    const sizeBefore = this.position + this.aliasedValues;
    const event = this.events[this.position++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return undefined;
    if (event.type === EVENT_ID.ALIAS) return this.alias(event);

    const node = event.type === EVENT_ID.SCALAR ? this.scalar(event) : this.collection(event);
    this.offset = node.span.end;
    if (event.anchorStart < 0) return { node, start: node.span.start, end: node.span.end };
    const size = this.position + this.aliasedValues - sizeBefore;
    this.anchors.set(this.text.slice(event.anchorStart, event.anchorEnd), { node, size });
    return { node, start: Math.min(event.anchorStart - 1, node.span.start), end: node.span.end };
  }

  private alias({ anchorStart, anchorEnd }: AliasEvent): Placed {
    const anchor = this.anchors.get(this.text.slice(anchorStart, anchorEnd));
    this.aliasedValues += anchor?.size ?? 0;
    if (this.aliasedValues > MAX_ALIASED_VALUES) {
      throw new LimitError(`YAML aliases repeat more than ${MAX_ALIASED_VALUES.toLocaleString("en")} values`);
    }
    this.offset = anchorEnd;
    const span = this.span(anchorStart - 1, anchorEnd);
    return { ...span, node: anchor?.node ?? { kind: "scalar", span, text: computed("", span) } };
  }

  private scalar(event: ScalarEvent): YamlScalar {
    const value = getScalarValue(this.text, event);
    const inner =
      event.valueStart < 0 ? this.span(this.offset, this.offset) : this.span(event.valueStart, event.valueEnd);
    const isQuoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
    const span = isQuoted ? this.span(inner.start - 1, inner.end + 1) : inner;
    if (event.fast || this.text.slice(inner.start, inner.end) === value) {
      return { kind: "scalar", span, text: verbatim(value, inner) };
    }
    return { kind: "scalar", span, text: { value, span, pieces: this.firstRun(value, inner) } };
  }

  /** A value that is folded over several lines still begins letter for letter, and names stand at the beginning. */
  private firstRun(value: string, written: Span) {
    const start = written.end - this.text.slice(written.start, written.end).trimStart().length;
    let length = 0;
    while (length < value.length && value[length] === this.text[start + length]) length++;
    return [{ offset: 0, span: this.span(start, start + length) }];
  }

  private collection(event: SequenceEvent | MappingEvent): YamlNode {
    this.offset = event.start;
    const children: Placed[] = [];
    for (let child = this.next(); child; child = this.next()) children.push(child);

    const isFlow = event.style === COLLECTION_STYLE.FLOW;
    const closer = isFlow ? { "[": "]", "{": "}" }[this.text.charAt(event.start)] : undefined;
    const span = this.span(event.start, closer ? this.text.indexOf(closer, this.offset) + 1 : this.offset);
    if (event.type === EVENT_ID.MAPPING) return { kind: "mapping", span, fields: this.fields(children, isFlow) };
    const items = children.map((item, index) => ({
      value: item.node,
      removal: isFlow ? this.withComma(item, children[index - 1], children[index + 1]) : this.wholeLines(item, "-"),
    }));
    return { kind: "sequence", span, items };
  }

  private fields(children: readonly Placed[], isFlow: boolean): YamlField[] {
    const own: YamlField[] = [];
    const merged: YamlField[] = [];
    for (let index = 0; index < children.length; index += 2) {
      const [key, value] = [children[index], children[index + 1]];
      if (key?.node.kind !== "scalar" || !value) continue;
      if (key.node.text.value === "<<") {
        const sources = [value.node, ...itemsOf(value.node).map((item) => item.value)];
        for (const source of sources.reverse()) merged.push(...fieldsOf(source));
        continue;
      }
      const field = { start: key.start, end: value.end };
      const removal = isFlow
        ? this.withComma(field, children[index - 1], children[index + 2])
        : this.wholeLines(field, "");
      own.push({ key: key.node.text, value: value.node, removal });
    }
    if (merged.length === 0) return own;
    const names = new Set(own.map(({ key }) => key.value));
    const inherited = merged.filter(({ key }) => !names.has(key.value));
    return [...inherited.map(({ key, value }) => ({ key, value })), ...own];
  }

  private withComma(member: Omit<Placed, "node">, before: Placed | undefined, after: Placed | undefined): Span {
    return after ? this.span(member.start, after.start) : this.span(before?.end ?? member.start, member.end);
  }

  /** From the member's marker to the end of its last line, unless it shares its first line with its parent. */
  private wholeLines({ start, end }: Omit<Placed, "node">, marker: "-" | ""): Span | undefined {
    const lead = this.text.slice(lineStart(this.text, start), start);
    if (lead.trim() !== marker) return undefined;
    let lineEnd = end;
    while (this.text[end - 1] !== "\n" && !"\r\n".includes(this.text.charAt(lineEnd))) lineEnd++;
    return this.span(start - lead.trimStart().length, lineEnd);
  }

  private span(start: number, end: number): Span {
    return { file: this.file, start, end };
  }
}
