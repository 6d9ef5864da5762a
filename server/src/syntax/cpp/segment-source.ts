import { CLOSE_BRACE, OPEN_BRACE, SLASH, step } from "./characters";
import { Lexer } from "./lexer";
import type { Segment } from "./preprocessor";
import type { SourceFile } from "./source-file";
import type { Token, TokenSource } from "./token";
import { anyBetween } from "./vocabulary";

/** Says which text is worth tokenizing. */
export interface Interest {
  wants(segment: Segment): boolean;
  /** The sorted offsets of the words for whose sake a function body is read. */
  wordsIn(file: SourceFile): readonly number[];
}

/** All segments, and no function body but those of one `return`. */
export const EVERYTHING: Interest = { wants: () => true, wordsIn: () => [] };

/** The tokens of a unit's segments, less those of headers and function bodies that hold nothing of interest. */
export class SegmentSource implements TokenSource {
  /** The segments that gave tokens. */
  readonly opened: Segment[] = [];
  /** Set while the tokens so far end inside a block or a list, whose `#include`s are then part of it. */
  insideBlock = false;
  private index = -1;
  private lexer: Lexer | undefined;

  constructor(
    private readonly segments: readonly Segment[],
    private readonly interest: Interest,
  ) {}

  next(): Token | undefined {
    for (;;) {
      const token = this.lexer?.next();
      if (token) return token;
      const segment = this.segments[++this.index];
      if (!segment) return undefined;
      this.lexer = undefined;
      if (this.insideBlock || this.interest.wants(segment)) this.open(segment, segment.start);
    }
  }

  /** Right after a `{`, moves on to its `}`, unless the body holds a word of interest or is one `return`. */
  skipBody(): void {
    let depth = 1;
    for (let index = this.index, segment; (segment = this.segments[index]); index++) {
      const { text } = segment.file;
      const start = index === this.index ? (this.lexer?.offset ?? segment.end) : segment.start;
      if (index === this.index && new Lexer("", text, start, segment.end).next()?.text === "return") return;
      let at = start;
      while (at < segment.end) {
        const code = text.charCodeAt(at);
        if (code === OPEN_BRACE) depth++;
        else if (code === CLOSE_BRACE && --depth === 0) break;
        at = code > SLASH ? at + 1 : step(text, at);
      }
      if (anyBetween(this.interest.wordsIn(segment.file), start, at)) return;
      if (depth > 0) continue;
      this.index = index;
      return this.open(segment, at);
    }
  }

  private open(segment: Segment, offset: number): void {
    if (this.opened.at(-1) !== segment) this.opened.push(segment);
    this.lexer = new Lexer(segment.file.path, segment.file.text, offset, segment.end, segment.moment);
  }
}
