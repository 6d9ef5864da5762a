import { Lexer } from "../lex/lexer";
import type { Token, TokenSource } from "../lex/token";
import type { SourceFile } from "./source-file";

/** What the `#if`s around some code rest on. See `Flow` for both fields. */
export interface Conditions {
  readonly assumes: string | undefined;
  readonly off: string | undefined;
}

/** One pass of the preprocessor through a file. A file with no include guard has one for each time it is included. */
export interface Inclusion {
  readonly file: SourceFile;
  /** Undefined for the unit's own file. */
  readonly includer: Inclusion | undefined;
  /** 0 for the unit's own file, 1 for what that includes, and so on. */
  readonly depth: number;
  /** The offset, in the unit's own file, of the `#include` that led here. */
  readonly origin: number;
  /** A build may well resolve one of the `#include`s on the way to another file. */
  readonly isGuess: boolean;
  /** Only its macros were taken, so it has no segments. */
  readonly isSkimmed: boolean;
  readonly segments: Segment[];
}

/** Code between two directives that the compiler would see, or a part of such code. */
export interface Segment {
  readonly inclusion: Inclusion;
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  /** Says which macros are defined there: see `MacroTable`. */
  readonly moment: number;
  readonly conditions: Conditions;
}

export function partOf({ inclusion, file, moment, conditions }: Segment, start: number, end: number): Segment {
  return { inclusion, file, start, end, moment, conditions };
}

export function lexerOf({ file, start, end, moment }: Segment, from = start): Lexer {
  return new Lexer(file.path, file.text, from, end, moment);
}

/** The tokens of several segments, as they are written. */
export class SegmentTokens implements TokenSource {
  /** The position of the segment that gave the latest token. */
  position = -1;
  private opened = 0;
  private lexer: Lexer | undefined;

  constructor(private readonly segments: readonly Segment[]) {}

  next(): Token | undefined {
    for (;;) {
      const token = this.lexer?.next();
      if (token) this.position = this.opened - 1;
      const segment = this.segments[this.opened];
      if (token || !segment) return token;
      this.lexer = lexerOf(segment);
      this.opened++;
    }
  }
}
