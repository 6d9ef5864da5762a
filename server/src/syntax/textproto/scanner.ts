/** A `word` is a name, a number or an enum value. A `mark` is any other single character. */
export type TokenKind = "word" | "string" | "unclosed string" | "mark" | "end";

const BLANKS = /\s*/y;
const COMMENT = /#[^\r\n]*/y;
const WORD = /[\w.+-]+/y;

const BACKSLASH = 0x5c;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** Holds one token of protobuf's text format at a time. Weights make most of a graph, so no token is copied unasked. */
export class Scanner {
  kind: TokenKind = "end";
  start = 0;
  end: number;
  /** Where the token before this one ends. */
  previousEnd = 0;

  constructor(
    readonly text: string,
    offset = 0,
  ) {
    this.end = offset;
    this.advance();
  }

  get spelling(): string {
    return this.text.slice(this.start, this.end);
  }

  at(mark: string): boolean {
    return this.kind === "mark" && this.text[this.start] === mark;
  }

  accept(mark: string): boolean {
    const found = this.at(mark);
    if (found) this.advance();
    return found;
  }

  advance(): void {
    const { text } = this;
    this.previousEnd = this.end;
    let start = this.after(BLANKS, this.end);
    while (text[start] === "#") start = this.after(BLANKS, this.after(COMMENT, start));
    this.start = start;

    if (start === text.length) {
      this.kind = "end";
      this.end = start;
    } else if (text[start] === '"' || text[start] === "'") {
      this.scanString();
    } else {
      const wordEnd = this.after(WORD, start);
      this.kind = wordEnd > start ? "word" : "mark";
      this.end = Math.max(wordEnd, start + 1);
    }
  }

  private after(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : offset;
  }

  // A regular expression would overflow its stack on a tensor of some megabytes.
  private scanString(): void {
    const { text } = this;
    const quote = text.charCodeAt(this.start);
    let offset = this.start + 1;
    for (let escaped = false; offset < text.length; offset++) {
      const code = text.charCodeAt(offset);
      if (code === LINE_FEED || code === CARRIAGE_RETURN) break;
      if (code === quote && !escaped) {
        this.kind = "string";
        this.end = offset + 1;
        return;
      }
      escaped = code === BACKSLASH && !escaped;
    }
    this.kind = "unclosed string";
    this.end = offset;
  }
}
