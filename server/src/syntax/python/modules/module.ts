import { ensure } from "../../../core/collections";
import type { Span } from "../../../core/span";
import type { Expression } from "../parse/ast";
import { parseImports, type Import } from "../parse/imports";
import { nameChanged, namesCaptured, namesDeclaredOuter, nameTable, type NameTable } from "../parse/names";
import { codeIn } from "../parse/lines";
import {
  outline,
  ownerOf,
  ownStatementsOf,
  statementAt,
  statementsIn,
  type Outline,
  type Range,
  type Statement,
} from "../parse/outline";
import { parseStatement } from "../parse/statements";

/** `{%`, `${`, or `{{` at the start of a line. Looking for the brace first is many times faster. */
const HOLE = /\{(?:%|(?<=\$\{)|\{(?<=^[ \t]*\{\{))/m;
const [BEFORE_STATEMENT, AFTER_WORD] = [/^[\s;:]?$/, /^\W?$/];

/** A file's statements. Each is parsed when it is first needed, so a large file costs what matters in it. */
export class PythonModule {
  readonly outline: Outline;
  private readonly parsed = new Map<Range, Expression | undefined>();
  private readonly tables = new Map<Statement | undefined, NameTable>();
  private importList: readonly Import[] | undefined;
  private readonly rebound = new Map<Statement | undefined, ReadonlySet<string>>();
  private changed: Set<string | undefined> | undefined;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    this.outline = outline(text);
  }

  /** Those in functions and branches too. */
  get imports(): readonly Import[] {
    return (this.importList ??= this.outline.imports.flatMap(({ head }) => parseImports(this.slice(head))));
  }

  span({ start, end }: Range): Span {
    return { file: this.file, start, end };
  }

  slice({ start, end }: Range): string {
    return this.text.slice(start, end);
  }

  /** The statement or header. Of one such as `if x` or `return x`, the expression. Undefined for a syntax error. */
  syntax({ keyword, head }: Statement): Expression | undefined {
    return ensure(this.parsed, head, () => parseStatement(this.text, this.file, head, keyword));
  }

  decorator(range: Range): Expression | undefined {
    return ensure(this.parsed, range, () => this.parseExpression(range));
  }

  parseExpression(range: Range): Expression | undefined {
    return parseStatement(this.text, this.file, range);
  }

  /** The names of a function, class or loop, or of the module itself. */
  names(owner: Statement | undefined): NameTable {
    return ensure(this.tables, owner, () => nameTable(this.text, (owner ?? this.outline).body));
  }

  /** Whether it has the holes of a Jinja or `string.Template` file where Python would have code. */
  isTemplate(): boolean {
    const { text } = this;
    return HOLE.test(text) && HOLE.test(codeIn(text, { start: 0, end: text.length }));
  }

  hasStarImport(): boolean {
    return this.outline.imports.some(({ keyword, head }) => keyword === "from" && this.text[head.end - 1] === "*");
  }

  /**
   * Whether a variable of a function, or of the module, may get a value that its binders do not show: from `:=`, from a
   * `case`, or from a function that declares it `global` or `nonlocal`.
   */
  isRebound(name: string, owner?: Statement): boolean {
    return ensure(this.rebound, owner, () => this.namesRebound(owner)).has(name);
  }

  /** Whether some function may change the object in the global. */
  isChanged(name: string): boolean {
    this.changed ??= new Set(
      statementsIn(this.outline)
        .filter(ownerOf)
        .map((each) => nameChanged(this.text, each)),
    );
    return this.changed.has(name);
  }

  private namesRebound(owner: Statement | undefined): ReadonlySet<string> {
    const { text } = this;
    const keyword = owner ? "nonlocal" : "global";
    const declared = this.statementsStartingWith(keyword, owner).flatMap((each) =>
      each.keyword === keyword && ownerOf(each) !== owner ? namesDeclaredOuter(text, each) : [],
    );
    const captured = ownStatementsOf(owner ?? this.outline)
      .filter((each) => each.keyword === "case" || this.slice(each.head).includes(":="))
      .flatMap((each) => namesCaptured(text, each));
    return new Set([...declared, ...captured]);
  }

  /** By a search of the text, which leaves the bodies of other functions unsplit. */
  private statementsStartingWith(word: string, within?: Statement): Statement[] {
    const text = within ? this.text.slice(0, within.end) : this.text;
    const found: Statement[] = [];
    for (let at = text.indexOf(word, within?.start); at >= 0; at = text.indexOf(word, at + word.length)) {
      const statement =
        BEFORE_STATEMENT.test(text.charAt(at - 1)) && AFTER_WORD.test(text.charAt(at + word.length))
          ? statementAt(this.outline, at)
          : undefined;
      if (statement?.start === at) found.push(statement);
    }
    return found;
  }
}
