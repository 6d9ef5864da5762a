/** A `word` is a name, a number or an enum value. A `mark` is any other single character. */
export type TextprotoTokenKind = "word" | "string" | "unclosed string" | "mark" | "end";

/** White space and comments. Plain spaces and line breaks are skipped without it. */
const BLANK = /\s|#[^\r\n]*/y;
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w.+-]/.test(String.fromCharCode(code))));

const SPACE = 0x20;
const HASH = 0x23;
const BACKSLASH = 0x5c;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** Holds one token of protobuf's text format at a time. Weights make most of a graph, so no token is copied unasked. */
export class Scanner {
  kind: TextprotoTokenKind = "end";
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
    const start = this.afterBlanks(this.end);
    this.start = start;

    if (start === text.length) {
      this.kind = "end";
      this.end = start;
    } else if (text[start] === '"' || text[start] === "'") {
      this.scanString();
    } else {
      let wordEnd = start;
      while (wordEnd < text.length && IN_WORD[text.charCodeAt(wordEnd)] === 1) wordEnd++;
      this.kind = wordEnd > start ? "word" : "mark";
      this.end = Math.max(wordEnd, start + 1);
    }
  }

  private afterBlanks(offset: number): number {
    const { text } = this;
    while (offset < text.length) {
      const code = text.charCodeAt(offset);
      if (code === SPACE || code === LINE_FEED) {
        offset++;
        continue;
      }
      if (code > SPACE && code < IN_WORD.length && code !== HASH) break;
      BLANK.lastIndex = offset;
      if (!BLANK.test(text)) break;
      offset = BLANK.lastIndex;
    }
    return offset;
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
