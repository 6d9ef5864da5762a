import { compareText } from "../../../core/span";
import { dictionaryOf, distinct, extend, keywordsOf, update } from "./containers";
import type { Call } from "../reader";
import { joined, MAX_LENGTH } from "./strings";
import { booleanOf, callable, itemsOf, registering, sequenceOf, unknownFrom, UNKNOWN, type Value } from "./values";
import { VERSION_FUNCTIONS } from "./versions";

/** Never looked for in the workspace, whatever files it has. */
export const STANDARD_MODULES = `__future__ abc collections contextlib copy dataclasses enum functools inspect itertools
  logging math numbers operator os re sys time types typing typing_extensions unittest warnings`.split(/\s+/);

const MAX_RANGE = 10_000;
const TYPE_KINDS: Readonly<Record<string, Value["kind"]>> = { "builtins.str": "string", "builtins.dict": "dictionary" };

export const STANDARD_FUNCTIONS: Readonly<Record<string, (call: Call) => Value>> = {
  "builtins.list": listed,
  "builtins.tuple": listed,
  "builtins.set": (call) => listed(call, distinct),
  "builtins.frozenset": (call) => listed(call, distinct),
  "builtins.sorted": (call) => listed(call, (items) => (call.keywords.size === 0 ? items.sort(compare) : items)),
  "builtins.reversed": (call) => listed(call, (items) => items.reverse()),
  "builtins.dict": (call) => update(update(dictionaryOf([]), valueAt(call, 0) ?? dictionaryOf([])), keywordsOf(call)),
  "builtins.str": (call) => joined([valueAt(call, 0) ?? UNKNOWN], call.span),
  "builtins.int": (call) => (call.positional.length === 1 ? integerOf(valueAt(call, 0)) : UNKNOWN),
  "builtins.range": range,
  "builtins.len": length,
  "builtins.zip": (call) => zipped(call.positional.map(({ value }) => value)),
  "builtins.enumerate": enumerate,
  "builtins.isinstance": isInstance,
  "builtins.callable": (call) => (valueAt(call, 0)?.kind === "function" ? booleanOf(true) : UNKNOWN),
  "itertools.product": product,
  "itertools.chain": (call) => call.positional.reduce((all, { value }) => extend(all, value), sequenceOf([])),
  "functools.partial": partial,
  "functools.wraps": wraps,
  "typing.cast": (call) => valueAt(call, 1) ?? UNKNOWN,
  ...VERSION_FUNCTIONS,
};

export const BUILT_IN_NAMES: ReadonlySet<string> = new Set([
  ...Object.keys(STANDARD_FUNCTIONS).flatMap((name) => /^builtins\.(.*)/.exec(name)?.slice(1) ?? []),
  ..."float bool complex bytes object type hasattr getattr super staticmethod classmethod property".split(" "),
  ..."BaseException Exception RuntimeError AttributeError ImportError ValueError".split(" "),
]);

function valueAt(call: Call, position: number): Value | undefined {
  return call.argument(position)?.value;
}

function listed(call: Call, arrange = (items: Value[]) => items): Value {
  const source = valueAt(call, 0) ?? sequenceOf([]);
  if (source.kind === "unknown") return unknownFrom([source]);
  const { items, open } = extend(sequenceOf([]), source);
  return sequenceOf(arrange(items), open);
}

/** Anything but strings and numbers keeps its written order. */
function compare(a: Value, b: Value): number {
  if (a.kind === "string" && b.kind === "string") return compareText(a.text.value, b.text.value);
  return a.kind === "number" && b.kind === "number" ? a.value - b.value : 0;
}

export function integerOf(value: Value | undefined): Value {
  const isDigits = value?.kind === "string" && /^\d{1,9}$/.test(value.text.value);
  return isDigits ? { kind: "number", value: Number(value.text.value) } : unknownFrom([value]);
}

function range(call: Call): Value {
  const values = call.positional.map(({ value }) => value);
  const numbers = values.map((value) => (value.kind === "number" ? value.value : NaN));
  const [start = NaN, end = NaN, step = 1] = numbers.length === 1 ? [0, ...numbers] : numbers;
  const count = Math.max(0, Math.ceil((end - start) / step));
  if (!(count <= MAX_RANGE)) return unknownFrom(values);
  return sequenceOf(Array.from({ length: count }, (_, index) => ({ kind: "number", value: start + index * step })));
}

function length(call: Call): Value {
  const value = valueAt(call, 0) ?? UNKNOWN;
  if (value.kind === "string") return { kind: "number", value: value.text.value.length };
  const isCounted = (value.kind === "sequence" || value.kind === "dictionary") && !value.open;
  return isCounted ? { kind: "number", value: itemsOf(value).length } : unknownFrom([value]);
}

function zipped(sources: readonly Value[]): Value {
  const columns = sources.map(itemsOf);
  const known = columns.filter((column) => column.at(-1)?.kind !== "unknown");
  if (known.length === 0) return unknownFrom(sources);
  const rows = Math.min(...known.map((column) => column.length));
  return sequenceOf(Array.from({ length: rows }, (_, row) => sequenceOf(columns.map((each) => each[row] ?? UNKNOWN))));
}

function enumerate(call: Call): Value {
  const first = call.argument(1, "start")?.value ?? { kind: "number", value: 0 };
  const pairs = itemsOf(valueAt(call, 0) ?? UNKNOWN).map((item, index) => {
    const isCounted = first.kind === "number" && item.kind !== "unknown";
    return sequenceOf([isCounted ? { kind: "number", value: first.value + index } : unknownFrom([item]), item]);
  });
  return sequenceOf(pairs);
}

function product(call: Call): Value {
  let rows: Value[][] = [[]];
  for (const { value } of call.positional) {
    const items = itemsOf(value);
    if (call.keywords.size > 0 || rows.length * items.length > MAX_LENGTH) return UNKNOWN;
    rows = rows.flatMap((row) => items.map((item) => [...row, item]));
  }
  return sequenceOf(rows.map((row) => sequenceOf(row)));
}

function isInstance(call: Call): Value {
  const [value = UNKNOWN, types = UNKNOWN] = [valueAt(call, 0), valueAt(call, 1)];
  if (value.kind === "unknown" || value.kind === "native") return unknownFrom([value]);
  const names = (types.kind === "sequence" ? types.items : [types]).map((type) =>
    type.kind === "reference" ? type.name : "",
  );
  const sequences: string[] = names.filter((name) => name === "builtins.list" || name === "builtins.tuple");
  if (names.some((name) => TYPE_KINDS[name] === value.kind)) return booleanOf(true);
  if (value.kind === "sequence" && sequences.length > 0) return sequences.length > 1 ? booleanOf(true) : UNKNOWN;
  if (value.kind === "number" && !value.float && names.includes("builtins.int")) return booleanOf(true);
  const allJudged = names.every((name) => name in TYPE_KINDS || sequences.includes(name));
  return allJudged && value.kind !== "reference" ? booleanOf(false) : UNKNOWN;
}

function partial(call: Call): Value {
  const [target, ...earlier] = call.positional;
  const callee = target?.value ?? UNKNOWN;
  const make = callee.kind === "native" && callee.registersIfCalled ? registering : callable;
  return make((later) => later.after(earlier, call.keywords).passTo(callee));
}

function wraps(call: Call): Value {
  const wrapped = valueAt(call, 0);
  return callable((apply) => {
    const wrapper = valueAt(apply, 0) ?? UNKNOWN;
    if (wrapper.kind !== "function" || wrapped?.kind !== "function") return wrapper;
    return { ...wrapped, decorated: true, registers: wrapper.registers, call: (later) => wrapper.call(later) };
  });
}
