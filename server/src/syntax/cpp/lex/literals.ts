import { computed, concatenate, verbatim, type SourceString } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import { isRawString } from "./lexer";
import type { Token } from "./token";

const ESCAPE = /\\(?:[0-7]{1,3}|x[\da-fA-F]+|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])/g;
const PLAIN_STRING = /^"[^\\"]*"$/;
const NAMED_ESCAPES = new Map(Object.entries({ n: "\n", t: "\t", r: "\r", a: "\x07", b: "\b", f: "\f", v: "\v" }));

/** The value of an integer or character literal. */
export function integerValue(text: string): bigint | undefined {
  const character = /^(?:u8|[uUL])?'(.+)'$/.exec(text)?.[1];
  if (character !== undefined) return BigInt(character.replace(ESCAPE, unescape).charCodeAt(0));
  const digits = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)[ulz]*$/i.exec(text.replaceAll("'", ""))?.[1];
  return digits === undefined ? undefined : BigInt(digits.replace(/^0(?=\d)/, "0o"));
}

/** Adjacent string literals as one value. Undefined while one of them lacks its closing quote. */
export function stringValue(tokens: readonly Token[], span: Span): SourceString | undefined {
  const only = tokens[0];
  if (
    tokens.length === 1 &&
    only &&
    !only.synthetic &&
    PLAIN_STRING.test(only.text) &&
    only.text.length === only.end - only.start
  ) {
    const inside = { file: only.file, start: only.start + 1, end: only.end - 1 };
    return { value: only.text.slice(1, -1), span, pieces: [{ offset: 0, span: inside }] };
  }
  const parts: SourceString[] = [];
  for (const token of tokens) {
    const raw = isRawString(token.text);
    const start = token.text.indexOf(raw ? "(" : '"') + 1;
    const end = raw ? token.text.lastIndexOf(")") : token.text.length - 1;
    if (start === 0 || end < start || !token.text.endsWith('"')) return undefined;
    // A continued line makes the token shorter than its text in the file.
    const spelled = !token.synthetic && token.text.length === token.end - token.start;
    const addRun = (from: number, to: number) => {
      const at = { file: token.file, start: token.start + from, end: token.start + to };
      parts.push(spelled ? verbatim(token.text.slice(from, to), at) : computed(token.text.slice(from, to), span));
    };
    let runStart = start;
    for (const match of token.text.slice(0, end).matchAll(raw ? /\r\n/g : ESCAPE)) {
      if (match.index > runStart) addRun(runStart, match.index);
      parts.push(computed(raw ? "\n" : unescape(match[0]), span));
      runStart = match.index + match[0].length;
    }
    if (end > runStart || runStart === start) addRun(runStart, end);
  }
  return concatenate(parts, span);
}

function unescape(escape: string): string {
  const body = escape.slice(1);
  if (/^[0-7]/.test(body)) return String.fromCharCode(parseInt(body, 8));
  if (body.length > 1) return String.fromCodePoint(Math.min(parseInt(body.slice(1), 16), 0x10ffff));
  return NAMED_ESCAPES.get(body) ?? body;
}
