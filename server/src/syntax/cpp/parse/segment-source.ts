import { afterPlainCode, CLOSE_BRACE, OPEN_BRACE, step } from "../lex/characters";
import type { Lexer } from "../lex/lexer";
import type { Token, TokenSource } from "../lex/token";
import { lexerOf, partOf, type Segment } from "../preprocess/segment";

/** Says which parts of a unit become `Code`. */
export interface CodeChoice {
  /** Is not asked for a segment inside a block or list, which always belongs to it. */
  keepsSegment(segment: Segment): boolean;
  /** `body` is the code between a function's braces. Is not asked where that is one `return`, which is always kept. */
  keepsBody(body: readonly Segment[]): boolean;
}

/** For a header that is searched for declarations, since those lie outside function bodies. */
export const DECLARATIONS: CodeChoice = { keepsSegment: () => true, keepsBody: () => false };

/** The tokens of a unit's segments, less the segments and function bodies that are not kept. */
export class SegmentSource implements TokenSource {
  /** The segments that gave tokens. */
  readonly opened: Segment[] = [];
  /** Set while the tokens so far end inside a block or a list. */
  insideBlock = false;
  private position = -1;
  private lexer: Lexer | undefined;

  constructor(
    private readonly segments: readonly Segment[],
    private readonly choice: CodeChoice,
  ) {}

  next(): Token | undefined {
    for (;;) {
      const token = this.lexer?.next();
      if (token) return token;
      const segment = this.segments[++this.position];
      if (!segment) return undefined;
      this.lexer = undefined;
      if (this.insideBlock || this.choice.keepsSegment(segment)) this.open(segment, segment.start);
    }
  }

  /** Right after a function's `{`, moves on to its `}` unless the body is kept. One that never ends is kept. */
  skipBodyUnlessKept(): void {
    const { lexer } = this;
    if (!lexer || lexer.peek() === "return") return;
    const body: Segment[] = [];
    let depth = 1;
    for (let position = this.position, segment; (segment = this.segments[position]); position++) {
      const { text } = segment.file;
      const start = position === this.position ? lexer.offset : segment.start;
      let at = start;
      while ((at = afterPlainCode(text, at)) < segment.end) {
        const code = text.charCodeAt(at);
        if (code === OPEN_BRACE) depth++;
        else if (code === CLOSE_BRACE && --depth === 0) break;
        at = step(text, at);
      }
      body.push(partOf(segment, start, Math.min(at, segment.end)));
      if (depth > 0) continue;
      if (this.choice.keepsBody(body)) return;
      this.position = position;
      return this.open(segment, at);
    }
  }

  private open(segment: Segment, offset: number): void {
    if (this.opened.at(-1) !== segment) this.opened.push(segment);
    this.lexer = lexerOf(segment, offset);
  }
}
