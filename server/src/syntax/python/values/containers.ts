import { computed } from "../../../core/text/source-string";
import { printed } from "../parse/literals";
import { MUTATORS } from "../parse/names";
import type { Call } from "../reader";
import { MAX_LENGTH, stringOf, substring } from "./strings";
import { areEqual, callable, NONE, sequenceOf, unknownFrom, UNKNOWN } from "./values";
import type { Dictionary, Sequence, Value } from "./values";

/** A few lines of Python can nest a tuple in itself, or double it many times over. */
const MOST_TUPLES_IN_KEY = 32;

const positions = new WeakMap<Dictionary, Map<string, number>>();

export function dictionaryOf(entries: Iterable<readonly [Value, Value]>, open?: boolean): Dictionary {
  const dictionary: Dictionary = { kind: "dictionary", entries: [], open };
  for (const [key, value] of entries) setEntry(dictionary, key, value);
  return dictionary;
}

export function setEntry(dictionary: Dictionary, key: Value, value: Value): void {
  const known = positions.get(dictionary) ?? new Map<string, number>();
  positions.set(dictionary, known);
  const name = keyName(key);
  const position = (name === undefined ? undefined : known.get(name)) ?? dictionary.entries.length;
  if (name !== undefined) known.set(name, position);
  dictionary.entries[position] = [key, value];
}

/** What a set keeps of these items. */
export function distinct(items: readonly Value[]): Value[] {
  return dictionaryOf(items.map((item) => [item, item])).entries.map(([key]) => key);
}

/** Equal keys have one name. Only plain values and tuples of them have any. */
function keyName(key: Value, left = { tuples: MOST_TUPLES_IN_KEY }): string | undefined {
  if (key.kind !== "sequence") return plainName(key);
  if (key.open || left.tuples-- <= 0) return undefined;
  const names = key.items.map((item) => keyName(item, left));
  // Lengths keep the parts apart, where quoting would double the escapes at each depth.
  return names.includes(undefined) ? undefined : `(${names.map((name = "") => `${name.length}:${name}`).join()})`;
}

function plainName(key: Value): string | undefined {
  const text = key.kind === "reference" ? key.name : printed(key);
  return text === undefined ? undefined : `${key.kind} ${text}`;
}

/** Undefined where the key is surely absent. */
function entryAt(dictionary: Dictionary, key: Value): Value | undefined {
  const position = positions.get(dictionary)?.get(keyName(key) ?? "");
  if (position !== undefined) return dictionary.entries[position]?.[1];
  const mayHave = dictionary.open || dictionary.entries.some(([other]) => areEqual(other, key) !== false);
  return mayHave ? unknownFrom([key]) : undefined;
}

export function itemAt(container: Value, index: Value): Value {
  if (container.kind === "dictionary") return entryAt(container, index) ?? UNKNOWN;
  if (index.kind === "number" && container.kind === "sequence" && !container.open) {
    return container.items.at(index.value) ?? UNKNOWN;
  }
  if (index.kind === "number" && container.kind === "string") {
    return sliceOf(container, index, index.value === -1 ? NONE : { kind: "number", value: index.value + 1 });
  }
  return unknownFrom([container, index]);
}

export function sliceOf(container: Value, from: Value, to: Value): Value {
  if ([from, to].some(({ kind }) => kind !== "number" && kind !== "none")) return unknownFrom([container, from, to]);
  const start = from.kind === "number" ? from.value : 0;
  const end = to.kind === "number" ? to.value : Infinity;
  if (container.kind === "sequence" && !container.open) return sequenceOf(container.items.slice(start, end));
  if (container.kind !== "string") return unknownFrom([container]);
  const { length } = container.text.value;
  const clamp = (offset: number) => Math.min(length, Math.max(0, offset < 0 ? length + offset : offset));
  return substring(container.text, clamp(start), Math.max(clamp(start), clamp(end)));
}

/** Undefined where it is decided at run time. */
export function hasItem(container: Value, item: Value): boolean | undefined {
  if (container.kind === "string" && item.kind === "string") return container.text.value.includes(item.text.value);
  if (container.kind !== "sequence" && container.kind !== "dictionary") return undefined;
  const items = container.kind === "sequence" ? container.items : container.entries.map(([key]) => key);
  const answers = items.map((other) => areEqual(other, item));
  return answers.includes(true) || (container.open || answers.includes(undefined) ? undefined : false);
}

export function extend(sequence: Sequence, more: Value): Sequence {
  const items = more.kind === "sequence" ? more.items : more.kind === "dictionary" ? more.entries.map(([k]) => k) : [];
  const fits = sequence.items.length + items.length <= MAX_LENGTH;
  if (fits) for (const item of [...items]) sequence.items.push(item);
  sequence.open ||= !fits || (more.kind !== "sequence" && more.kind !== "dictionary") || more.open;
  return sequence;
}

/** `more` is a dictionary or a list of pairs. */
export function update(dictionary: Dictionary, more: Value): Dictionary {
  if (more.kind === "dictionary") for (const [key, value] of more.entries) setEntry(dictionary, key, value);
  for (const pair of more.kind === "sequence" ? more.items : []) {
    setEntry(dictionary, itemAt(pair, { kind: "number", value: 0 }), itemAt(pair, { kind: "number", value: 1 }));
  }
  dictionary.open ||= (more.kind !== "sequence" && more.kind !== "dictionary") || more.open;
  return dictionary;
}

export function keywordsOf({ keywords, span }: Pick<Call, "keywords" | "span">): Dictionary {
  return dictionaryOf([...keywords].map(([name, { value }]) => [stringOf(computed(name, span)), value]));
}

/** `certain` says whether the call surely runs. One that may not only leaves the container open. */
export function containerMethod(container: Sequence | Dictionary, name: string, certain: () => boolean): Value {
  return callable((call) => {
    const [first, second] = call.positional.map(({ value }) => value);
    if (MUTATORS.has(name)) {
      if (!certain() || !mutate(container, name, call)) container.open = true;
      return UNKNOWN;
    }
    if (name === "copy") {
      return container.kind === "sequence" ? extend(sequenceOf([]), container) : update(dictionaryOf([]), container);
    }
    if (container.kind === "sequence") return UNKNOWN;
    const view = (pick: (entry: [Value, Value]) => Value) => sequenceOf(container.entries.map(pick), container.open);
    if (name === "items") return view((entry) => sequenceOf([...entry]));
    if (name === "keys") return view(([key]) => key);
    if (name === "values") return view(([, value]) => value);
    return name === "get" && first ? (entryAt(container, first) ?? second ?? NONE) : UNKNOWN;
  });
}

/** Tells whether the change was followed. */
function mutate(container: Sequence | Dictionary, name: string, call: Call): boolean {
  const first = call.positional[0]?.value;
  if (container.kind === "dictionary" && name === "update") {
    update(update(container, first ?? dictionaryOf([])), keywordsOf(call));
  } else if (container.kind === "sequence" && first && (name === "append" || name === "extend")) {
    extend(container, name === "append" ? sequenceOf([first]) : first);
  } else {
    // What was taken out is not known, so nothing that was in it can be relied on.
    if (/^(pop|remove|discard|clear)$/.test(name)) {
      (container.kind === "sequence" ? container.items : container.entries).length = 0;
      if (container.kind === "dictionary") positions.delete(container);
    }
    return false;
  }
  return true;
}
