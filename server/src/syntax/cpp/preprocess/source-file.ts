import { Derivable } from "../derivable";
import { isSource } from "../file-names";
import { hasWord } from "../lex/characters";
import { Cursor } from "../lex/cursor";
import { tokenize } from "../lex/lexer";
import type { Token } from "../lex/token";
import { findDirectives, type Directive } from "./directives";
import type { Macro } from "./macro";

/** `{{ name }}` alone is also a braced list, so it counts only where a word goes on right after it. */
const TEMPLATE_HOLE = /\$\{|\{[%#]|\{\{ ?[\w.]+ ?\}\}(?!else|while|catch)\w/g;

/** A file's text with its directives found. It never changes, so one serves all units that include the file. */
export class SourceFile extends Derivable {
  readonly directives: readonly Directive[];
  /** The macro whose `#ifndef` encloses the whole file. */
  readonly guard: Macro | undefined;
  /** A source file, or a header with no guard. Such a file is included for its code, as a list of ops is. */
  readonly isFragment: boolean;

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    super();
    const directives = (this.directives = findDirectives(path, text));
    const [first, second] = directives;
    const enclosesAll =
      first?.sibling === directives.length - 2 && !first.followsCode && !directives.at(-1)?.followsCode;
    const isGuard = enclosesAll && first.keyword === "ifndef" && first.name === second?.macro?.name;
    this.guard = isGuard && directives[first.sibling]?.keyword === "endif" ? second.macro : undefined;
    this.isFragment = isSource(path) || !(this.guard || (first?.keyword === "pragma" && first.name === "once"));
  }

  /** What it defines under any `#if`. */
  get macros(): Macro[] {
    return this.directives.filter(({ macro }) => macro).map(({ macro }) => macro as Macro);
  }

  /** It has holes such as `${name}` or `{% if %}`, and so is not C++ yet. */
  get isTemplate(): boolean {
    return this.derived(hasHole);
  }

  /** Anywhere in its text, comments too. */
  hasWord(name: string): boolean {
    return hasWord(this.text, name);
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

  /** The tokens after the directive's keyword. */
  tokensOf({ rest, end }: Directive): Token[] {
    return tokenize(this.path, this.text, rest, end);
  }
}

function hasHole(file: SourceFile): boolean {
  return file.inCode(Array.from(file.text.matchAll(TEMPLATE_HOLE), ({ index }) => index)).length > 0;
}
