import { afterBlank, endOfLine } from "../lex/characters";
import { Cursor } from "../lex/cursor";
import { nameAt } from "../lex/intern";
import { Lexer } from "../lex/lexer";
import { Macro } from "./macro";

export interface Directive {
  /** `define`, `if`, `include` and so on. */
  readonly keyword: string;
  readonly start: number;
  readonly end: number;
  /** Where the text after the keyword starts. */
  readonly rest: number;
  /**
   * The first token after the keyword. For an `include` it is the path with its quotes or angle brackets, and empty
   * where a macro gives the path.
   */
  readonly name: string;
  readonly macro: Macro | undefined;
  /** Something other than comments stands between the directive before and this one. */
  readonly followsCode: boolean;
  /** For an `#if`, `#elif` or `#else`: the position of the directive that ends its branch. Else -1. */
  sibling: number;
  /** The position of the first directive from this one on that can change a macro, or opens a group with one that can. */
  nextEffect: number;
}

const INCLUDED_PATH = /"[^"\n]*"|<[^>\n]*>/y;
const HAS_EFFECT = new Set(["define", "undef", "include", "pragma"]);
const OPENS_GROUP = new Set(["if", "ifdef", "ifndef"]);
const CONTINUES_GROUP = new Set(["elif", "elifdef", "elifndef", "else"]);

/** The last one is a made-up `end`, so that all code comes before some directive. */
export function findDirectives(path: string, text: string): Directive[] {
  const directives: Directive[] = [];
  const cursor = new Cursor(text);
  let previousEnd = 0;
  for (let at = text.indexOf("#"); at >= 0; at = text.indexOf("#", Math.max(at + 1, previousEnd))) {
    if (!cursor.reaches(at) || !cursor.startsLine) continue;
    const directive = directiveAt(path, text, at, afterBlanks(text, previousEnd) < at);
    directives.push(directive);
    cursor.skipTo((previousEnd = directive.end));
  }
  const { length } = text;
  directives.push({
    keyword: "end",
    start: length,
    end: length,
    rest: length,
    name: "",
    macro: undefined,
    followsCode: afterBlanks(text, previousEnd) < length,
    sibling: -1,
    nextEffect: 0,
  });
  linkGroups(directives);
  linkEffects(directives);
  return directives;
}

function directiveAt(path: string, text: string, start: number, followsCode: boolean): Directive {
  const end = endOfLine(text, start);
  const lexer = new Lexer(path, text, start + 1, end);
  const keyword = lexer.next()?.text ?? "";
  const rest = lexer.offset;
  const name = keyword === "include" ? includedPath(text, afterBlanks(text, rest, end)) : (lexer.next()?.text ?? "");
  const macro = keyword === "define" ? new Macro(name, path, text, lexer.offset, end) : undefined;
  return { keyword, start, end, rest, name, macro, followsCode, sibling: -1, nextEffect: 0 };
}

function includedPath(text: string, start: number): string {
  INCLUDED_PATH.lastIndex = start;
  return INCLUDED_PATH.test(text) ? nameAt(text, start, INCLUDED_PATH.lastIndex) : "";
}

function afterBlanks(text: string, start: number, end = text.length): number {
  let at = start;
  for (let after; at < end && (after = afterBlank(text, at)) > at;) at = after;
  return at;
}

function linkGroups(directives: readonly Directive[]): void {
  const open: Directive[] = [];
  for (let index = 0, each; (each = directives[index]); index++) {
    const continues = CONTINUES_GROUP.has(each.keyword);
    const previous = continues || each.keyword === "endif" ? open.pop() : undefined;
    if (previous) previous.sibling = index;
    if (OPENS_GROUP.has(each.keyword) || (continues && previous)) open.push(each);
  }
  for (const unclosed of open) unclosed.sibling = directives.length - 1;
}

function linkEffects(directives: readonly Directive[]): void {
  let next = directives.length - 1;
  for (let index = next, each; (each = directives[index]); index--) {
    let end = index;
    while (OPENS_GROUP.has(each.keyword) && (directives[end]?.sibling ?? -1) >= 0)
      end = directives[end]?.sibling ?? end;
    if (HAS_EFFECT.has(each.keyword) || next < end) next = index;
    each.nextEffect = next;
  }
}
