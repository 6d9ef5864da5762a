import { firstNotBefore } from "../../../core/collections";
import { afterPlainCode, CLOSE_BRACE, OPEN_BRACE, SEMICOLON, step } from "../lex/characters";
import { Lexer } from "../lex/lexer";
import type { Segment } from "../preprocess/preprocessor";
import type { Stretch } from "./stretches";
import type { Token, TokenSource } from "../lex/token";

/** Says which text is worth tokenizing. */
export interface Interest {
  wants(segment: Segment): boolean;
  /** The sorted offsets, in its file, of the words for whose sake a body is read. */
  wordsIn(segment: Segment, body: "function" | "class"): readonly number[];
  /** Whether the uses of an identifier are noted, and a body is read that has it in its head. */
  readonly isWord: (text: string) => boolean;
  /** The body of a class with no word in it is left out. */
  readonly skipsClasses: boolean;
  /** Given where a declaration that is one use of a macro may be left out. */
  readonly uses: undefined | { isMacro(name: Token): boolean; isInert(use: readonly Token[]): boolean };
}

/** All segments, and no function body but those of one `return`. */
export const EVERYTHING: Interest = {
  wants: () => true,
  wordsIn: () => [],
  isWord: () => false,
  skipsClasses: false,
  uses: undefined,
};
export const OUTSIDE_CLASSES: Interest = { ...EVERYTHING, skipsClasses: true };

const LONGEST_SKIPPED_USE = 200;

/** The tokens of a unit's segments, less those of headers and bodies that hold nothing of interest. */
export class SegmentSource implements TokenSource {
  /** The segments that gave tokens. */
  readonly opened: Segment[] = [];
  /** The bodies that were skipped, from the first directive in each, where they have one. */
  readonly skipped: Stretch[] = [];
  /** Set while the tokens so far end inside a block or a list, whose `#include`s are then part of it. */
  insideBlock = false;
  /** Set where the next token is the first of a declaration: the index of the brace around it, or -1. */
  startsDeclarationIn: number | undefined = -1;
  private readonly blocks = new Map<Segment, number>();
  private index = -1;
  private lexer: Lexer | undefined;

  constructor(
    private readonly segments: readonly Segment[],
    readonly interest: Interest,
  ) {}

  next(): Token | undefined {
    for (;;) {
      const token = this.lexer?.next();
      if (token) {
        if (this.startsDeclarationIn !== undefined) this.skipInertUse(token);
        this.startsDeclarationIn = undefined;
        return token;
      }
      const segment = this.segments[++this.index];
      if (!segment) return undefined;
      this.lexer = undefined;
      if (!this.insideBlock && !this.interest.wants(segment)) continue;
      this.open(segment, segment.start);
      if (this.startsDeclarationIn !== undefined) this.blocks.set(segment, this.startsDeclarationIn);
    }
  }

  /** Where a segment started between two declarations: the index of the brace around it, or -1. */
  blockBefore(segment: Segment): number | undefined {
    return this.blocks.get(segment);
  }

  /** Right after a `{`, moves on to its `}`, unless the body holds a word of interest or is one `return`. */
  skipFunctionBody(): void {
    if (this.lexer?.peek() !== "return") this.skipBody("function");
  }

  /** The same, and says whether it did. Braces with no semicolon in them may be a variable's value. */
  skipClassBody(): boolean {
    return this.interest.skipsClasses && this.skipBody("class");
  }

  private skipBody(body: "function" | "class"): boolean {
    let needsSemicolon = body === "class";
    let depth = 1;
    for (let index = this.index, segment; (segment = this.segments[index]); index++) {
      const { text } = segment.file;
      const start = index === this.index ? (this.lexer?.offset ?? segment.end) : segment.start;
      const words = this.interest.wordsIn(segment, body);
      const end = Math.min(segment.end, words[firstNotBefore(words, start)] ?? segment.end);
      let at = start;
      while ((at = afterPlainCode(text, at, needsSemicolon)) < end) {
        const code = text.charCodeAt(at);
        if (code === OPEN_BRACE) depth++;
        else if (code === CLOSE_BRACE && --depth === 0) break;
        else if (code === SEMICOLON) needsSemicolon = false;
        at = step(text, at);
      }
      if (depth > 0 && end === segment.end) continue;
      if (depth > 0 || needsSemicolon) break;
      const first = this.segments[this.index];
      if (index > this.index && first?.file === segment.file)
        this.skipped.push({ file: first.file, start: first.end, end: at });
      this.index = index;
      this.open(segment, at);
      return true;
    }
    return false;
  }

  /** Where `MACRO(arguments);` is a whole declaration of no interest, leaves only its name, unexpanded, and semicolon. */
  private skipInertUse(first: Token): void {
    const { lexer } = this;
    const { uses } = this.interest;
    if (!lexer || !uses?.isMacro(first)) return;
    const use = [first];
    let depth = 0;
    let token;
    while ((token = lexer.next()) && token.text !== ";" && use.push(token) < LONGEST_SKIPPED_USE) {
      if (depth === 0 && (use.length > 2 || token.text !== "(")) break;
      if (token.text === "(") depth++;
      else if (token.text === ")") depth--;
    }
    first.painted = token?.text === ";" && depth === 0 && uses.isInert(use);
    lexer.offset = first.painted && token ? token.start : first.end;
  }

  private open(segment: Segment, offset: number): void {
    if (this.opened.at(-1) !== segment) this.opened.push(segment);
    this.lexer = new Lexer(segment.file.path, segment.file.text, offset, segment.end, segment.moment);
  }
}
