import { LimitError } from "../../../core/errors";
import { nearest } from "../../../core/text/nearest";
import { DTYPES, dtypeOfNumber, dtypeOfSpecName, isDType } from "../model/dtypes";
import { VALUE_FIELDS, type AttrKind, type AttrValueMessage } from "../model/op-def";
import { int64, SpecError, refuseWord, type SpecScanner } from "./scanner";

// Defaults go through TensorFlow's own small text-format parser, which differs from protobuf's in many details.

type FieldType = AttrKind | "int32" | "uint64" | "dim" | "value" | "list" | "entry";
type ProtoFields = Readonly<Record<string, FieldType | readonly [repeated: FieldType]>>;
type ProtoMessage = Record<string, unknown>;

const SINGLE = Object.entries(VALUE_FIELDS).map(([kind, field]) => [field, kind as AttrKind] as const);

const MESSAGES: Partial<Record<FieldType, ProtoFields>> = {
  value: { ...Object.fromEntries(SINGLE), list: "list", placeholder: "string" },
  list: Object.fromEntries(SINGLE.map(([field, kind]) => [field, [kind] as const])),
  shape: { dim: ["dim"], unknown_rank: "bool" },
  dim: { size: "int", name: "string" },
  func: { name: "string", attr: ["entry"] },
  entry: { key: "string", value: "value" },
  tensor: {
    dtype: "type",
    tensor_shape: "shape",
    version_number: "int32",
    tensor_content: "string",
    half_val: ["int32"],
    float_val: ["float"],
    double_val: ["float"],
    int_val: ["int32"],
    string_val: ["string"],
    scomplex_val: ["float"],
    int64_val: ["int"],
    bool_val: ["bool"],
    dcomplex_val: ["float"],
    uint32_val: ["uint64"],
    uint64_val: ["uint64"],
    float8_val: "string",
  },
};

const MAX_NESTING = 100;
const SPACE_AND_COMMENTS = /(?:[ \t\n\v\f\r]|#[^\n]*)*/y;
const NUMBER = /[A-Za-z\d.+-]+/y;
const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;

/** Reads the rest of the spec as the default of an attr of this kind. */
export function readDefault(scanner: SpecScanner, kind: AttrKind, isList: boolean): AttrValueMessage {
  const whole = scanner.rest();
  const field = VALUE_FIELDS[kind];
  scanner.space = SPACE_AND_COMMENTS;
  if (!isList) {
    if (kind === "shape" && whole.text.startsWith("[")) {
      const dims = (whole.text.match(/-?\d+/g) ?? []).map((size) => `dim { size: ${size} } `);
      throw refuseWord("A shape is written as a message, such as { dim { size: 2 } }.", whole, `{ ${dims.join("")}}`);
    }
    const value = { [field]: readValue(scanner, kind, 0) };
    return readFields(scanner, "value", value, "", 0);
  }
  if (!/^\[.*\]$/s.test(whole.text)) {
    throw refuseWord(
      "A list's default stands in square brackets.",
      whole,
      `[${whole.text.replace(/^[({[]|[)}\]]$/g, "")}]`,
    );
  }
  if (/^\[\s*\]$/.test(whole.text)) return { list: {} };
  return { list: readFields(scanner, "list", { [field]: readRepeated(scanner, kind, 0) }, "", 0) };
}

/** Reads up to `closer`, which is empty for the end of the text. */
function readFields(
  scanner: SpecScanner,
  type: FieldType,
  message: ProtoMessage,
  closer: string,
  depth: number,
): ProtoMessage {
  const fields = MESSAGES[type] ?? {};
  while (closer ? !scanner.take(closer) : !scanner.atEnd) {
    const name = scanner.match(/\w+/y);
    if (!name) {
      if (closer) scanner.expect(closer, "or a field's name");
      scanner.expectEnd();
      break;
    }
    const hasColon = scanner.take(":");
    // A word that names no field is skipped, so `1 2` is a valid int.
    const field = Object.hasOwn(fields, name.text) ? fields[name.text] : undefined;
    if (!field) continue;
    const key = name.text.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    const itemType = typeof field === "string" ? field : field[0];
    if (!hasColon && !MESSAGES[itemType]) throw refuseWord(`Expected ":" after ${name.text}.`, name, `${name.text}:`);
    if (typeof field !== "string") {
      const items = (message[key] ??= []) as unknown[];
      for (const item of readRepeated(scanner, itemType, depth)) items.push(item);
    } else if (key in message || (type === "value" && Object.keys(message).length > 0)) {
      throw new SpecError(`${name.text} gives a second value.`, name);
    } else message[key] = readValue(scanner, itemType, depth);
  }
  if (type !== "func" || !message.attr) return message;
  const entries = message.attr as { key?: string; value?: unknown }[];
  const named = entries.map(({ key = "", value }) => [Buffer.from(key, "base64").toString(), value] as const);
  return { ...message, attr: Object.fromEntries(named) };
}

function readRepeated(scanner: SpecScanner, type: FieldType, depth: number): unknown[] {
  if (!scanner.take("[")) return [readValue(scanner, type, depth)];
  const items = [readValue(scanner, type, depth)];
  for (let comma; (comma = scanner.take(",")); items.push(readValue(scanner, type, depth))) {
    if (scanner.peek() === "]") throw refuseWord("A list cannot end in a comma.", comma, "");
  }
  scanner.expect("]", "to close the list");
  return items;
}

function readValue(scanner: SpecScanner, type: FieldType, depth: number): unknown {
  if (type === "string") return readString(scanner);
  if (type === "bool") return readBool(scanner);
  if (type === "type") return readType(scanner, depth === 0);
  if (!MESSAGES[type]) return readNumber(scanner, type);
  if (depth >= MAX_NESTING) throw new LimitError(`an attr's default nests more than ${MAX_NESTING} messages`);
  const opener = scanner.match(/[{<]/y);
  if (!opener) throw new SpecError(`Expected a ${type} as a message in braces.`, scanner.rest());
  const message = readFields(scanner, type, {}, opener.text === "{" ? "}" : ">", depth + 1);
  // Unlike the other strings, which are bytes, names are text.
  return typeof message.name === "string"
    ? { ...message, name: Buffer.from(message.name, "base64").toString() }
    : message;
}

function readString(scanner: SpecScanner): string {
  const value = scanner.quoted();
  if (value !== undefined) return value;
  const word = scanner.match(/[^\s,\]'"]+/y);
  if (word) throw refuseWord("A string's default stands in quotes.", word, `'${word.text}'`);
  throw new SpecError("Expected a string in matching quotes.", scanner.rest());
}

function readBool(scanner: SpecScanner): boolean {
  const word = scanner.match(/[A-Za-z\d]+/y) ?? scanner.rest();
  if (/^(?:[Tt]rue|1|[Ff]alse|0)$/.test(word.text)) return /^[Tt1]/.test(word.text);
  throw refuseWord(`Expected true or false, not "${word.text}".`, word, nearest(word.text, ["true", "false"]));
}

/** An attr's own value must be a real type. A field of a tensor is not checked. */
function readType(scanner: SpecScanner, isAttrValue: boolean): string {
  const word = scanner.match(/[\w-]+/y) ?? scanner.rest();
  const name = /^\d+$/.test(word.text) ? dtypeOfNumber(Number(word.text)) : word.text;
  if (isDType(name)) return name;
  const referent = word.text.replace(/_REF$/, "");
  if (!isAttrValue && name && (name === "DT_INVALID" || isDType(referent))) return name;
  const guess = dtypeOfSpecName(word.text) ?? (isDType(referent) ? referent : nearest(word.text, DTYPES));
  throw refuseWord(`Expected a type's enum name, such as DT_FLOAT, not "${word.text}".`, word, guess);
}

function readNumber(scanner: SpecScanner, type: FieldType): number | string {
  const word = scanner.match(NUMBER) ?? scanner.rest();
  const value = /^-*0-*0/.test(word.text)
    ? undefined
    : type === "float"
      ? floatOf(word.text)
      : integerOf(word.text, type);
  if (value !== undefined) return value;
  const number = Number(word.text.replace(/(?<=[\d.])[fFlLuU]+$/, ""));
  const expected = type === "float" ? "a float such as 0.5, with no suffix" : "a decimal integer within 64 bits";
  throw refuseWord(
    `Expected ${expected}, not "${word.text}".`,
    word,
    word.text !== "" && Number.isFinite(number) && String(number),
  );
}

function integerOf(text: string, type: FieldType): number | string | undefined {
  if (type === "uint64") return /^\+?\d+$/.test(text) ? String(BigInt(text)) : undefined;
  const value = int64(text);
  if (type !== "int32" || value === undefined) return value;
  return (Number(value) | 0) === Number(value) ? Number(value) : undefined;
}

function floatOf(text: string): number | string | undefined {
  if (/^[+-]?nan$/i.test(text)) return "NaN";
  const sign = text.startsWith("-") ? -1 : 1;
  const magnitude = text.replace(/^[+-]/, "");
  if (!DECIMAL.test(text) && !/^(?:inf(?:inity)?|0x[\da-f]+)$/i.test(magnitude)) return undefined;
  const value = sign * (/^inf/i.test(magnitude) ? Infinity : Number(magnitude));
  return Number.isFinite(Math.fround(value)) ? value : String(sign * Infinity);
}
