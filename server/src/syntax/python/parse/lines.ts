// Finds where things end in Python's text: strings, comments, statements and the bodies of functions.
import { ensure } from "../../../core/collections";

const NEVER_IN_BRACKETS = /[ \t]*(?:def|class|import|return|with|try|while)\b/y;
const STARTS_DEFINITION = /(?:async[ \t]+)?def\b|class\b|@[A-Za-z_]/y;
const NOT_CODE = /[#"']/g;
const [NEWLINE, RETURN, SPACE, HASH, BACKSLASH] = [10, 13, 32, 35, 92];
const MATTERS = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(`#\\\n;:="'()[]{}`.includes(String.fromCharCode(code))),
);
const stopsByIndent = new Map<number, RegExp>();

/** A simple statement, a decorator, or a header without its colon. */
export interface Line {
  /** After its last character that is no blank or comment. */
  readonly end: number;
  /** Where to look for the next one. */
  readonly next: number;
  /** The last `=` outside brackets, or -1. */
  readonly equals: number;
  readonly colon: boolean;
}

/** The offset of the next character that is neither blank nor in a comment. */
export function skipBlank(text: string, from: number): number {
  let at = from;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === HASH) at = endOfLine(text, at) - 1;
    else if (code > SPACE && (code < 128 || text.charAt(at).trim() !== "")) break;
  }
  return at;
}

/** The start of the offset's line, or `from` where that is later. */
export function lineStartWithin(text: string, from: number, offset: number): number {
  let at = offset;
  while (at > from && text.charCodeAt(at - 1) !== NEWLINE) at--;
  return at;
}

/** Finds where a statement ends: at a line break or `;` outside brackets, or at a header's colon. */
export function scanLine(text: string, start: number, limit: number, isHeader: boolean): Line {
  let depth = 0;
  let end = start;
  let equals = -1;
  for (let at = start; at < limit; at++) {
    // Most characters need not be compared with each case below.
    const code = text.charCodeAt(at);
    if (code >= 128 || MATTERS[code] === 0) {
      if (code > SPACE) end = at + 1;
      continue;
    }
    switch (text[at]) {
      case "(":
      case "[":
      case "{":
        depth++;
        break;
      case ")":
      case "]":
      case "}":
        if (depth > 0) depth--;
        break;
      case "\n":
        // A bracket that is still being typed must not swallow the rest of the file.
        NEVER_IN_BRACKETS.lastIndex = at + 1;
        if (depth === 0 || NEVER_IN_BRACKETS.test(text)) return { end, next: at, equals, colon: false };
        continue;
      case "=":
        if (text[at + 1] === "=") at++;
        else if (depth === 0 && !"!<>".includes(text.charAt(at - 1))) equals = at;
        break;
      case '"':
      case "'":
        at = endOfString(text, at) - 1;
        break;
      case ":":
        if (isHeader && depth === 0 && text[at + 1] !== "=") return { end, next: at + 1, equals, colon: true };
        break;
      case "#":
        at = endOfLine(text, at) - 1;
        continue;
      case "\\":
        at = afterEscape(text, at) - 1;
        continue;
      case ";":
        if (depth === 0) return { end, next: at + 1, equals, colon: false };
    }
    end = at + 1;
  }
  return { end, next: limit, equals, colon: false };
}

/**
 * The line break that ends a function's body, found without splitting the body into statements. Undefined where the body has
 * an import, since a module lists all its imports at once. Undefined too where the line after it is no definition, since such
 * a line may stand inside a bracket of the body.
 */
export function endOfPlainBody(text: string, from: number, indent: number): number | undefined {
  const stops = ensure(
    stopsByIndent,
    indent,
    () => new RegExp(String.raw`["'#\\]|import|\n[^\S\n]{0,${indent}}[^\s#]`, "g"),
  );
  for (stops.lastIndex = from; stops.test(text);) {
    const at = stops.lastIndex - 1;
    const code = text.charCodeAt(at);
    if (code === HASH) {
      stops.lastIndex = endOfLine(text, at);
      continue;
    }
    let lineBreak = at - 1;
    while (at - lineBreak <= indent && isBlankInLine(text.charCodeAt(lineBreak))) lineBreak--;
    if (lineBreak >= from && text.charCodeAt(lineBreak) === NEWLINE) {
      STARTS_DEFINITION.lastIndex = at;
      return STARTS_DEFINITION.test(text) ? lineBreak : undefined;
    }
    if (code === BACKSLASH) stops.lastIndex = afterEscape(text, at);
    else if (text[at] === '"' || text[at] === "'") stops.lastIndex = endOfString(text, at);
    else return undefined;
  }
  return text.length;
}

/** A part of the text, with spaces in place of its strings and comments. */
export function codeIn(module: string, { start, end }: { readonly start: number; readonly end: number }): string {
  const text = module.slice(start, end);
  let code = "";
  let copied = 0;
  for (NOT_CODE.lastIndex = 0; NOT_CODE.test(text); NOT_CODE.lastIndex = copied) {
    const at = NOT_CODE.lastIndex - 1;
    const after = text[at] === "#" ? endOfLine(text, at) : endOfString(text, at);
    code += text.slice(copied, at) + " ".repeat(after - at);
    copied = after;
  }
  return code + text.slice(copied);
}

function isBlankInLine(code: number): boolean {
  return code <= SPACE && code !== NEWLINE;
}

function afterEscape(text: string, backslash: number): number {
  return backslash + (text.charCodeAt(backslash + 1) === RETURN ? 3 : 2);
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

function endOfString(text: string, start: number): number {
  const quote = text.charCodeAt(start);
  if (text.charCodeAt(start + 1) === quote && text.charCodeAt(start + 2) === quote) return endOfLongString(text, start);
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) return at + 1;
    if (code === NEWLINE) return at;
    if (code === BACKSLASH) at = afterEscape(text, at) - 1;
  }
  return text.length;
}

function endOfLongString(text: string, start: number): number {
  const quotes = text.slice(start, start + 3);
  for (let at = text.indexOf(quotes, start + 3); at >= 0; at = text.indexOf(quotes, at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at + 3;
  }
  return text.length;
}
