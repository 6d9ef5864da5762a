/** Character codes that the scanning loops test. */
export const NEWLINE = 10;
export const SPACE = 32;
export const QUOTE = 34;
export const APOSTROPHE = 39;
export const DOT = 46;
export const SLASH = 47;
export const BACKSLASH = 92;
export const OPEN_BRACE = 123;
export const CLOSE_BRACE = 125;

const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w$]/.test(String.fromCharCode(code))));

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

export function isWordCharacter(code: number): boolean {
  return code < 128 ? IN_WORD[code] === 1 : code > 160;
}

/** The end of the word that starts at `start`. */
export function afterWord(text: string, start: number): number {
  let at = start;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code < 128 ? IN_WORD[code] === 0 : code <= 160) break;
    at++;
  }
  return at;
}

/** Whether the text has the whole word anywhere, even in a comment. */
export function hasWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    const isWhole = !isWordCharacter(text.charCodeAt(at - 1)) && !isWordCharacter(text.charCodeAt(at + word.length));
    if (isWhole) return true;
  }
  return false;
}

/** The offset after a backslash and line break at `at`, or `at` where there is none. Compilers allow spaces between. */
export function afterContinuation(text: string, at: number): number {
  if (text.charCodeAt(at) !== BACKSLASH) return at;
  let end = at + 1;
  while (text[end] === " " || text[end] === "\t" || text[end] === "\r") end++;
  return text[end] === "\n" ? end + 1 : at;
}

export function withoutContinuations(text: string): string {
  return text.replace(/\\[ \t\r]*\n/g, "");
}

const COMMENT = /\/\/[^\n\\]*(?:\\(?:[ \t\r]*\n)?[^\n\\]*)*|\/\*[^]*?(?:\*\/|$)/y;

/** The offset after a comment that starts with the slash at `at`, or `at` where none does. */
export function afterComment(text: string, at: number): number {
  // Not indexOf: the optimizing compiler takes that for free of effects, and runs it for both kinds of comment.
  COMMENT.lastIndex = at;
  return COMMENT.test(text) ? COMMENT.lastIndex : at;
}

/** The offset after the white space character or the comment at `at`, or `at` where there is neither. */
export function afterBlank(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return code <= SPACE ? at + 1 : code === SLASH ? afterComment(text, at) : at;
}

const RAW_PREFIX = /(?:^|\W)(?:u8|[uUL])?R$/;
const RAW_DELIMITER = /([^\s()\\]{0,16})\(/y;

/** The offset after the literal whose opening quote is at `at`. An unclosed one ends with its line. */
export function afterLiteral(text: string, at: number): number {
  const quote = text[at];
  if (quote === '"' && text[at - 1] === "R" && RAW_PREFIX.test(text.slice(Math.max(0, at - 4), at))) {
    RAW_DELIMITER.lastIndex = at + 1;
    const delimiter = RAW_DELIMITER.exec(text)?.[1];
    if (delimiter !== undefined) {
      const close = text.indexOf(`)${delimiter}"`, at);
      return close < 0 ? text.length : close + delimiter.length + 2;
    }
  }
  for (let end = at + 1; end < text.length; end++) {
    const character = text[end];
    if (character === quote) return end + 1;
    if (character === "\n") return end;
    if (character === "\\") end = Math.max(end + 1, afterContinuation(text, end) - 1);
  }
  return text.length;
}

/** The offset after the comment or literal that starts at `at`, or else after that one character. */
export function step(text: string, at: number): number {
  const code = text.charCodeAt(at);
  if (code > SLASH) return at + 1;
  if (code === SLASH) return Math.max(at + 1, afterComment(text, at));
  if (code === QUOTE || (code === APOSTROPHE && !separatesDigits(text, at))) return afterLiteral(text, at);
  return at + 1;
}

const PLAIN_CODE = /[^{}"'/]{0,1000}/y;

/** The offset of the next brace, quote or slash. Where none is near, one on the way there. */
export function afterPlainCode(text: string, at: number): number {
  PLAIN_CODE.lastIndex = at;
  return PLAIN_CODE.test(text) ? PLAIN_CODE.lastIndex : at;
}

/** Plain text, and strings with no escape. Bounded, since the engine keeps a way back from each of them. */
const PLAIN_LINE = /(?:[^\n\\"'/]+|(?<!R)"[^\n\\"]*"){0,100}/y;

/** The offset of the line break that ends a directive: the first that is neither continued nor in a comment or literal. */
export function endOfLine(text: string, start: number): number {
  for (let at = start; ;) {
    PLAIN_LINE.lastIndex = at;
    at = PLAIN_LINE.test(text) ? PLAIN_LINE.lastIndex : at;
    if (at >= text.length || text.charCodeAt(at) === NEWLINE) return at;
    at = text.charCodeAt(at) === BACKSLASH ? Math.max(at + 1, afterContinuation(text, at)) : step(text, at);
  }
}

function separatesDigits(text: string, at: number): boolean {
  let start = at;
  while (at - start < 80 && (isWordCharacter(text.charCodeAt(start - 1)) || text[start - 1] === "'")) start--;
  return start < at && isDigit(text.charCodeAt(start));
}
