import { macroName, type MacroName } from "./bindings";
import { afterBlank, endOfLine } from "../lex/characters";
import type { RememberedVerdict } from "./condition";
import { Cursor } from "../lex/cursor";
import { Derivable } from "../derivable";
import { isSource } from "../file-names";
import { IdentifierFilter } from "../prefilter/identifier-filter";
import { Lexer, tokenize } from "../lex/lexer";
import { Macro } from "./macro";
import type { Token } from "../lex/token";

/** One such function must always give the same answers. When files change, make another. */
export interface FindInclude {
  (path: string, includer: SourceFile): SourceFile | undefined;
  /** For a path in angle brackets: whether a build may well find another file than this one. */
  readonly isGuess?: (path: string, includer: string, found: string) => boolean;
}

export interface Directive {
  /** `define`, `if`, `include` and so on. */
  readonly keyword: string;
  readonly start: number;
  readonly end: number;
  /** Where the text after the keyword starts. */
  readonly rest: number;
  /** The macro of a `define`, `undef` or `ifdef`; the path of an `include`, unless a macro gives it. */
  readonly name: string;
  /** That name as a macro's. For an `include`, the empty one. */
  readonly subject: MacroName;
  readonly macro: Macro | undefined;
  /** Something other than comments stands between the directive before and this one. */
  readonly followsCode: boolean;
  /** For each directive of an `#if` group, the index of the next one. */
  sibling: number;
  /** The index of the first directive from this one on that can change a macro, or opens a group with one that can. */
  nextEffect: number;
  tokens: readonly Token[] | undefined;
  /** For an `include`: what it led to, and who was asked. Headers are run thousands of times. */
  included: SourceFile | undefined;
  includedBy: FindInclude | undefined;
  /** For an `if`: its latest results. */
  verdicts: readonly RememberedVerdict[] | undefined;
}

const INCLUDED_PATH = /[ \t]*(?:"([^"\n]*)"|<([^>\n]*)>)/y;
/** `{{ name }}` alone is also a braced list, so it counts only where a word goes on right after it. */
const TEMPLATE_HOLE = /\$\{|\{[%#]|\{\{ ?[\w.]+ ?\}\}(?!else|while|catch)\w/g;
/** About as many searches of a text as it costs to make a filter of it. */
const PLAIN_SEARCHES = 30;
const NO_NAME = macroName("");
const HAS_EFFECT = new Set(["define", "undef", "include", "pragma"]);
const OPENS_GROUP = new Set(["if", "ifdef", "ifndef"]);
const CONTINUES_GROUP = new Set(["elif", "elifdef", "elifndef", "else"]);

/** A file with its directives found, once for all units that include it. */
export class SourceFile extends Derivable {
  /** The last one is a made-up `end`, so that all code comes before some directive. */
  readonly directives: Directive[] = [];
  /** The `#define` of the macro whose `#ifndef` encloses the whole file. */
  readonly guard: Directive | undefined;
  /** The run of the preprocessor in which including it again does nothing. */
  doneIn = 0;
  /** The latest run that reached it. */
  reachedIn = 0;
  /** The latest search for words in it, which is nearly always the next one too. */
  searched: { readonly by: object; readonly offsets: readonly number[] } | undefined;

  /** By its name, it is compiled by itself. */
  readonly isSource: boolean;
  /** It has an include guard, or starts with `#pragma once`. */
  readonly isGuarded: boolean;
  /** Its guard aside, it has no directives but plain includes. */
  readonly hasIncludesOnly: boolean;
  /** What those led to, and who was asked. */
  includesOnly: { readonly by: FindInclude; readonly files: readonly SourceFile[] } | undefined;
  private searches = 0;
  private filter: IdentifierFilter | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    super();
    this.isSource = isSource(path);
    this.scan();
    this.linkGroups();
    this.linkEffects();
    const [first, second] = this.directives;
    const enclosed =
      first?.sibling === this.directives.length - 2 && !first.followsCode && !this.directives.at(-1)?.followsCode;
    this.guard = enclosed && first.keyword === "ifndef" && first.name === second?.macro?.name ? second : undefined;
    if (this.guard?.macro) this.guard.macro.guards = this;
    this.isGuarded = this.guard !== undefined || (first?.keyword === "pragma" && first.name === "once");
    const inner = this.guard === undefined ? this.directives.slice(1, -1) : this.directives.slice(2, -2);
    this.hasIncludesOnly = this.isGuarded && inner.every(({ keyword, name }) => keyword === "include" && name !== "");
  }

  /** False only where its code lacks the identifier. `hash` is that name's. */
  mayHave(name: string, hash: number): boolean {
    if (++this.searches <= PLAIN_SEARCHES) return this.text.includes(name);
    return (this.filter ??= new IdentifierFilter(this.text)).mayHave(hash);
  }

  /** It has holes such as `${name}` or `{% if %}`, and so is not C++ yet. */
  get isTemplate(): boolean {
    return this.derived(hasHole);
  }

  /** Those of the sorted offsets that lie in no comment, literal or directive. */
  inCode(offsets: readonly number[]): number[] {
    const cursor = new Cursor(this.text);
    let next = 0;
    return offsets.filter((at) => {
      for (let passed; (passed = this.directives[next]) && passed.start <= at; next++) cursor.skipTo(passed.end);
      return cursor.reaches(at);
    });
  }

  isAngled({ rest, end }: Directive): boolean {
    return this.text.slice(rest, end).trimStart().startsWith("<");
  }

  tokensOf(directive: Directive): readonly Token[] {
    return (directive.tokens ??= tokenize(this.path, this.text, directive.rest, directive.end));
  }

  private scan(): void {
    const { text } = this;
    const cursor = new Cursor(text);
    let previousEnd = 0;
    for (let at = text.indexOf("#"); at >= 0; at = text.indexOf("#", Math.max(at + 1, previousEnd))) {
      if (!cursor.reaches(at) || !cursor.startsLine) continue;
      previousEnd = this.addDirective(at, hasCode(text, previousEnd, at));
      cursor.skipTo(previousEnd);
    }
    const sawCode = hasCode(text, previousEnd, text.length);
    this.directives.push(directive("end", text.length, text.length, text.length, "", undefined, sawCode));
  }

  private addDirective(start: number, followsCode: boolean): number {
    const { text, path } = this;
    const end = endOfLine(text, start);
    const lexer = new Lexer(path, text, start + 1, end);
    const keyword = lexer.next()?.text ?? "";
    const rest = lexer.offset;
    let name: string;
    if (keyword === "include") {
      INCLUDED_PATH.lastIndex = rest;
      const match = INCLUDED_PATH.exec(text);
      name = match?.[1] ?? match?.[2] ?? "";
    } else {
      name = lexer.next()?.text ?? "";
    }
    const macro = keyword === "define" ? new Macro(name, path, text, lexer.offset, end) : undefined;
    this.directives.push(directive(keyword, start, end, rest, name, macro, followsCode));
    return end;
  }

  private linkGroups(): void {
    const open: Directive[] = [];
    for (let index = 0, each; (each = this.directives[index]); index++) {
      const continues = CONTINUES_GROUP.has(each.keyword);
      const previous = continues || each.keyword === "endif" ? open.pop() : undefined;
      if (previous) previous.sibling = index;
      if (OPENS_GROUP.has(each.keyword) || (continues && previous)) open.push(each);
    }
    for (const unclosed of open) unclosed.sibling = this.directives.length - 1;
  }

  private linkEffects(): void {
    const { directives } = this;
    let next = directives.length - 1;
    for (let index = next, each; (each = directives[index]); index--) {
      let end = index;
      while (OPENS_GROUP.has(each.keyword) && (directives[end]?.sibling ?? -1) >= 0)
        end = directives[end]?.sibling ?? end;
      if (HAS_EFFECT.has(each.keyword) || next < end) next = index;
      each.nextEffect = next;
    }
  }
}

function hasCode(text: string, start: number, end: number): boolean {
  for (let at = start; at < end;) {
    const after = afterBlank(text, at);
    if (after === at) return true;
    at = after;
  }
  return false;
}

function hasHole(file: SourceFile): boolean {
  return file.inCode(Array.from(file.text.matchAll(TEMPLATE_HOLE), ({ index }) => index)).length > 0;
}

function directive(
  keyword: string,
  start: number,
  end: number,
  rest: number,
  name: string,
  macro: Macro | undefined,
  followsCode: boolean,
): Directive {
  return {
    keyword,
    start,
    end,
    rest,
    name,
    subject: keyword === "include" ? NO_NAME : macroName(name),
    macro,
    followsCode,
    sibling: -1,
    nextEffect: 0,
    tokens: undefined,
    included: undefined,
    includedBy: undefined,
    verdicts: undefined,
  };
}
