import { computed, concatenate, editableSpan, verbatim, type SourceString } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import { printed } from "../parse/literals";
import type { Call } from "../reader";
import { booleanOf, callable, itemsOf, sequenceOf, unknownFrom, UNKNOWN, type Value } from "./values";

/** Longer strings and lists are unknown, so that doubling one in a loop cannot exhaust the memory. */
export const MAX_LENGTH = 100_000;

type StringValue = Extract<Value, { kind: "string" }>;

export function stringOf(text: SourceString): StringValue {
  return { kind: "string", text };
}

/** The values as `str()` prints them, one after another. */
export function joined(values: readonly Value[], span: Span): Value {
  const parts: SourceString[] = [];
  let length = 0;
  for (const value of values) {
    const text = printed(value);
    if (text === undefined) {
      const prefix = parts.map((part) => part.value).join("") + (value.kind === "unknown" ? (value.prefix ?? "") : "");
      return { ...unknownFrom(values), prefix };
    }
    length += text.length + (value.kind === "string" ? value.text.pieces.length : 0);
    if (length > MAX_LENGTH) return UNKNOWN;
    parts.push(value.kind === "string" ? value.text : computed(text, span));
  }
  return stringOf(concatenate(parts, span));
}

export function substring(text: SourceString, start: number, end = text.value.length): StringValue {
  const span = editableSpan(text, start, end);
  const value = text.value.slice(start, end);
  return stringOf(span ? verbatim(value, span) : computed(value, text.span));
}

/** `template % values`, for plain `%s` and `%d`. */
export function percentFormatted(template: SourceString, values: Value, span: Span): Value {
  const items = values.kind === "sequence" ? [...values.items] : [values];
  return filled(template, /%./g, span, (field) => (field === "%s" || field === "%d" ? items.shift() : undefined));
}

function filled(template: SourceString, fields: RegExp, span: Span, fill: (field: string) => Value | undefined): Value {
  const parts: Value[] = [];
  let copied = 0;
  for (const { 0: field, index } of template.value.matchAll(fields)) {
    const isEscape = field.length === 2 && field[0] === field[1];
    parts.push(substring(template, copied, index));
    parts.push(isEscape ? substring(template, index, index + 1) : (fill(field) ?? UNKNOWN));
    copied = index + field.length;
  }
  return joined([...parts, substring(template, copied)], span);
}

function format(template: SourceString, call: Call): Value {
  let next = 0;
  return filled(template, /\{\{|\}\}|\{[^{}]*\}/g, call.span, (field) => {
    const name = field.slice(1, -1);
    const position = name === "" ? next++ : /^\d+$/.test(name) ? Number(name) : undefined;
    return call.argument(position, name)?.value;
  });
}

function join(separator: SourceString, call: Call): Value {
  const items = itemsOf(call.argument(0)?.value ?? UNKNOWN);
  return joined(
    items.flatMap((item, index) => (index > 0 ? [stringOf(separator), item] : [item])),
    call.span,
  );
}

function split(text: SourceString, separator: string, limit = Infinity): Value {
  const parts: Value[] = [];
  let start = 0;
  for (let end; parts.length < limit && (end = text.value.indexOf(separator, start)) >= 0;) {
    parts.push(substring(text, start, end));
    start = end + separator.length;
  }
  return sequenceOf([...parts, substring(text, start)]);
}

/** The methods whose arguments are all strings. Undefined for a form that is not followed. */
function plainMethod(text: SourceString, name: string, [first, second]: readonly string[]): Value | undefined {
  const { value, span } = text;
  if (first === undefined) {
    if (name === "lower") return stringOf(computed(value.toLowerCase(), span));
    if (name === "upper") return stringOf(computed(value.toUpperCase(), span));
    if (name === "strip") return substring(text, value.search(/\S|$/), value.trimEnd().length);
    if (name !== "split") return undefined;
    return sequenceOf(
      [...value.matchAll(/\S+/g)].map((word) => substring(text, word.index, word.index + word[0].length)),
    );
  }
  switch (name) {
    case "split":
      return first === "" ? undefined : split(text, first);
    case "index":
    case "find":
      return { kind: "number", value: value.indexOf(first) };
    case "startswith":
      return booleanOf(value.startsWith(first));
    case "endswith":
      return booleanOf(value.endsWith(first));
    case "removeprefix":
      return substring(text, value.startsWith(first) ? first.length : 0);
    case "removesuffix":
      return substring(text, 0, value.length - (value.endsWith(first) ? first.length : 0));
    case "replace":
      if (second === undefined || first === "" || value.length * second.length > 100 * MAX_LENGTH) return undefined;
      return joined([stringOf(computed(value.split(first).join(second), span))], span);
    default:
      return undefined;
  }
}

export function stringMethod(text: SourceString, name: string): Value {
  return callable((call) => {
    if (name === "format") return format(text, call);
    if (name === "join") return join(text, call);
    const values = call.positional.map(({ value }) => value);
    const [separator, limit] = values;
    if (name === "split" && separator?.kind === "string" && separator.text.value && limit?.kind === "number") {
      return split(text, separator.text.value, limit.value < 0 ? Infinity : limit.value);
    }
    const strings = values.flatMap((value) => (value.kind === "string" ? [value.text.value] : []));
    const isPlain = strings.length === values.length && call.keywords.size === 0;
    return (isPlain ? plainMethod(text, name, strings) : undefined) ?? unknownFrom(values);
  });
}
