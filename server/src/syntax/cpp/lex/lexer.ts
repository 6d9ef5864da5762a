import {
  afterComment,
  afterContinuation,
  afterLiteral,
  afterWord,
  APOSTROPHE,
  BACKSLASH,
  DOT,
  isDigit,
  isWordCharacter,
  QUOTE,
  SLASH,
  withoutContinuations,
} from "./characters";
import { nameAt } from "./intern";
import type { Token, TokenKind, TokenSource } from "./token";

const NUMBER = /\.?\d(?:[eEpP][+-]|'\w|[\w.]|\\[ \t\r]*\n)*/y;
const PUNCTUATOR = /\.\.\.|<=>|->\*?|<<=?|>>=?|::|##|\.\*|\+\+|--|&&|\|\||[-+*/%&|^!=<>]=|[^]/y;
/** A punctuator is longer than one character only where one of these comes second. */
const CONTINUES_PUNCTUATOR = new Uint8Array(128).map((_, code) =>
  Number(".=<>:#*+-&|".includes(String.fromCharCode(code))),
);
const LITERAL_PREFIX = /^(?:u8|[uUL])?R?$/;

/** Splits a stretch of text into preprocessing tokens. Text with no file of its own, such as a `-D`, has `file` empty. */
export class Lexer implements TokenSource {
  private readonly from: number;
  /** Some identifier so far ran over a continued line. */
  private continued = false;

  constructor(
    private readonly file: string,
    private readonly text: string,
    public offset = 0,
    private readonly end = text.length,
    private readonly moment = 0,
  ) {
    this.from = offset;
  }

  next(): Token | undefined {
    const spaced = this.skipSpace();
    const { text, file, moment, offset: start } = this;
    if (start >= this.end) return undefined;
    const kind = this.advance();
    const end = this.offset;
    const isName = kind === "identifier" || kind === "punctuator";
    const written = end === start + 1 ? text.charAt(start) : isName ? nameAt(text, start, end) : text.slice(start, end);
    const spelled = (this.continued || !isName) && written.includes("\n") ? joinLines(written) : written;
    const synthetic = file === "";
    return { file, start, end, kind, text: spelled, spaced, expansion: undefined, synthetic, painted: false, moment };
  }

  /** The text of the next token, which stays the next. */
  peek(): string | undefined {
    const { offset } = this;
    const text = this.next()?.text;
    this.offset = offset;
    return text;
  }

  private skipSpace(): boolean {
    const { text, end } = this;
    let at = this.offset;
    let spaced = at === this.from;
    while (at < end) {
      const code = text.charCodeAt(at);
      let after = at;
      if (code <= 32 || code === 160) after++;
      else if (code === SLASH) after = afterComment(text, at);
      else if (code === BACKSLASH) after = afterContinuation(text, at);
      if (after === at) break;
      spaced ||= code !== BACKSLASH;
      at = after;
    }
    this.offset = at;
    return spaced;
  }

  private advance(): TokenKind {
    const { text, offset: start } = this;
    const code = text.charCodeAt(start);
    if (isDigit(code) || (code === DOT && isDigit(text.charCodeAt(start + 1)))) return this.match(NUMBER, "number");
    if (code === QUOTE || code === APOSTROPHE) return this.literal(start);
    if (!isWordCharacter(code)) {
      if (CONTINUES_PUNCTUATOR[text.charCodeAt(start + 1)]) return this.match(PUNCTUATOR, "punctuator");
      this.offset++;
      return "punctuator";
    }
    let at = start;
    for (;;) {
      at = afterWord(text, at);
      if (text.charCodeAt(at) !== BACKSLASH) break;
      const resumed = afterContinuation(text, at);
      if (resumed === at || !isWordCharacter(text.charCodeAt(resumed))) break;
      at = resumed;
      this.continued = true;
    }
    const next = text.charCodeAt(at);
    if ((next === QUOTE || next === APOSTROPHE) && LITERAL_PREFIX.test(text.slice(start, at))) return this.literal(at);
    this.offset = at;
    return "identifier";
  }

  private literal(quoteAt: number): TokenKind {
    this.offset = afterLiteral(this.text, quoteAt);
    return this.text.charCodeAt(quoteAt) === QUOTE ? "string" : "character";
  }

  private match(pattern: RegExp, kind: TokenKind): TokenKind {
    pattern.lastIndex = this.offset;
    pattern.test(this.text);
    this.offset = pattern.lastIndex;
    return kind;
  }
}

export function isRawString(text: string): boolean {
  return /^(?:u8|[uUL])?R"/.test(text);
}

function joinLines(written: string): string {
  return isRawString(written) ? written : withoutContinuations(written);
}

export function drain(source: TokenSource): Token[] {
  const tokens: Token[] = [];
  for (let token = source.next(); token; token = source.next()) tokens.push(token);
  return tokens;
}

export function tokenize(file: string, text: string, start = 0, end = text.length): Token[] {
  return drain(new Lexer(file, text, start, end));
}
