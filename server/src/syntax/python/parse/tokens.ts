import { LimitError } from "../../../core/errors";

const MAX_NESTING = 200;
const MAX_TOKENS = 1_000_000;

const SPACE = /[\s\\]*/y;
const COMMENT = /#[^\n]*/y;
const QUOTE = /[bfrtu]{0,2}(?:'''|"""|'|")/iy;
const NUMBER = /0[box]\w+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[+-]?[\d_]+)?[jl]?/iy;
const WORD = /[\w\u00a1-\uffff]+/y;
const MARK = /\.\.\.|->|(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=?|[^]/y;
/** Each is a whole token, whatever follows it. */
const SINGLE_MARKS = "()[]{},";

const KEYWORDS = new Set(
  `and as assert async await break class continue def del elif else except finally for from global if import in is
   lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

export class InvalidSyntax extends Error {}

/** Holds one token of a statement at a time. Line breaks are white space, since the outline has found its end. */
export class Tokens {
  /** A `quote` is a literal's prefix and opening quotes. A keyword is a `mark`. */
  kind: "quote" | "number" | "name" | "mark" | "end" = "end";
  text = "";
  /** These three are offsets in the file. */
  start = 0;
  end = 0;
  previousEnd = 0;
  private depth = 0;
  private count = 0;

  /** `source` stands at `offset` in `file`. */
  constructor(
    readonly source: string,
    readonly file: string,
    readonly offset: number,
  ) {
    this.resumeAt(offset);
  }

  /** Gives the text of the token that it leaves. */
  advance(): string {
    const { text } = this;
    this.resumeAt(this.end);
    return text;
  }

  resumeAt(offset: number): void {
    const { source } = this;
    if (++this.count > MAX_TOKENS)
      throw new LimitError(`a statement has more than ${MAX_TOKENS.toLocaleString("en")} tokens`);
    let from = offset - this.offset;
    if (!startsToken(source.charCodeAt(from))) from = after(SPACE, source, from);
    while (source[from] === "#") from = after(SPACE, source, after(COMMENT, source, from));
    this.text = source.slice(from, this.scan(from));
    if (this.kind === "name" && KEYWORDS.has(this.text)) this.kind = "mark";
    this.previousEnd = offset;
    this.start = this.offset + from;
    this.end = this.start + this.text.length;
  }

  at(text: string): boolean {
    return this.text === text;
  }

  accept(text: string): boolean {
    const found = this.text === text;
    if (found) this.advance();
    return found;
  }

  expect(text: string): void {
    if (!this.accept(text)) throw new InvalidSyntax();
  }

  name(): string {
    if (this.kind !== "name") throw new InvalidSyntax();
    return this.advance();
  }

  /** Counts levels of the tree, which later steps walk by recursion. Negative on the way out. */
  nest(levels: number): void {
    this.depth += levels;
    if (this.depth > MAX_NESTING) throw new LimitError(`an expression is nested more than ${MAX_NESTING} deep`);
  }

  /** Sets the kind of the token that starts at an offset of `source`, and gives its end. */
  private scan(from: number): number {
    const { source } = this;
    const first = source.charAt(from);
    this.kind = first === "" ? "end" : "mark";
    if (SINGLE_MARKS.includes(first)) return from + first.length;
    const isNumeric = first === "." || (first >= "0" && first <= "9");
    let end = after(isNumeric ? NUMBER : WORD, source, from);
    if (end > from) this.kind = isNumeric ? "number" : "name";
    if (!isNumeric && (source[end] === '"' || source[end] === "'") && after(QUOTE, source, from) > from) {
      this.kind = "quote";
      end = QUOTE.lastIndex;
    }
    return end > from ? end : after(MARK, source, from);
  }
}

/** True for printable ASCII but the backslash. */
function startsToken(code: number): boolean {
  return code > 32 && code < 127 && code !== 92;
}

/** `from`, where the pattern does not match there. */
function after(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}
