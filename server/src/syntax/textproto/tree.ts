/** UTF-16 offsets in the parsed text. */
export interface Offsets {
  readonly start: number;
  readonly end: number;
}

export interface Message extends Offsets {
  readonly kind: "message";
  readonly fields: readonly Field[];
  /** Some problem lies within it. */
  readonly isBroken: boolean;
}

/** `name: [a, b]` is two fields of one name, as `name: a name: b` is. */
export interface Field extends Offsets {
  readonly name: string;
  readonly value: Message | Scalar;
}

export interface Scalar extends Offsets {
  readonly kind: "word" | "string";
  /** The word, or what stands between the quotes of each of the adjacent literals. */
  readonly parts: readonly string[];
}

export function fieldsNamed(message: Message | undefined, name: string): Field[] {
  return message?.fields.filter((field) => field.name === name) ?? [];
}

export function messagesNamed(message: Message | undefined, name: string): Message[] {
  const found: Message[] = [];
  for (const field of message?.fields ?? [])
    if (field.name === name && field.value.kind === "message") found.push(field.value);
  return found;
}

/** Of a field that is given twice, the last counts. */
export function scalarNamed(message: Message | undefined, name: string): Scalar | undefined {
  const value = message?.fields.findLast((field) => field.name === name)?.value;
  return value?.kind === "message" ? undefined : value;
}

export function textNamed(message: Message | undefined, name: string): string {
  const scalar = scalarNamed(message, name);
  return scalar ? textOf(scalar) : "";
}

/** From this length, V8 makes a slice point into the whole text, and so keeps that alive. Bytes make a true copy. */
const MIN_SHARED_SLICE = 13;

/** A word as it stands, or a string with its escapes undone. */
export function textOf(scalar: Scalar): string {
  const first = scalar.parts[0] ?? "";
  if (scalar.parts.length < 2 && !first.includes("\\"))
    return first.length < MIN_SHARED_SLICE ? first : Buffer.from(first).toString();
  return Buffer.concat(scalar.parts.map(bytesOf)).toString("utf8");
}

const ESCAPE = /\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(.))/g;
const CONTROLS: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Octal and hexadecimal escapes are bytes, not characters: `\303\251` is `é`. */
function bytesOf(literal: string): Buffer {
  if (!literal.includes("\\")) return Buffer.from(literal);
  const asBytes = (text: string) => Buffer.from(text).toString("latin1");
  const unescape = (_: string, octal?: string, hex?: string, short?: string, long?: string, other = "") => {
    if (octal) return String.fromCharCode(parseInt(octal, 8));
    if (hex) return String.fromCharCode(parseInt(hex, 16));
    const codePoint = short ?? long;
    return codePoint ? asBytes(String.fromCodePoint(parseInt(codePoint, 16))) : (CONTROLS[other] ?? other);
  };
  return Buffer.from(asBytes(literal).replace(ESCAPE, unescape), "latin1");
}
