import type { Parser } from "web-tree-sitter";
import { ensure } from "../../core/collections";
import type { Span } from "../../core/span";
import type { Expression } from "./ast";
import { nameChanged, namesDeclaredOuter, nameTable, type NameTable } from "./names";
import { outline, ownerOf, type Outline, type Range, type Statement } from "./outline";
import { parseStatement } from "./parse";

const PARSED_WHOLE = new Set(["def", "class", "for", "with"]);

/** A file's statements. Each is parsed when it is first needed, so a large file costs what matters in it. */
export class PythonModule {
  readonly outline: Outline;
  private readonly parsed = new Map<Range, Expression | undefined>();
  private readonly tables = new Map<Statement | undefined, NameTable>();
  private shared: { rebound: Set<string>; changed: Set<string> } | undefined;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    this.outline = outline(text);
  }

  span({ start, end }: Range): Span {
    return { file: this.file, start, end };
  }

  slice({ start, end }: Range): string {
    return this.text.slice(start, end);
  }

  /** The statement or header. Of one such as `if x` or `return x`, the expression. Undefined for a syntax error. */
  syntax({ keyword, head }: Statement, parser: Parser): Expression | undefined {
    return ensure(this.parsed, head, () => {
      if (keyword === "") return parseStatement(parser, this.slice(head), this.file, head.start);
      if (PARSED_WHOLE.has(keyword)) return parseStatement(parser, `${this.slice(head)}:0`, this.file, head.start);
      return this.parseExpression({ start: head.start + keyword.length, end: head.end }, parser);
    });
  }

  decorator(range: Range, parser: Parser): Expression | undefined {
    return ensure(this.parsed, range, () => this.parseExpression(range, parser));
  }

  parseExpression(range: Range, parser: Parser): Expression | undefined {
    return parseStatement(parser, `(${this.slice(range)})`, this.file, range.start - 1);
  }

  /** The names of a function, class or loop, or of the module itself. */
  names(owner: Statement | undefined): NameTable {
    return ensure(this.tables, owner, () => nameTable(this.text, (owner ?? this.outline).body));
  }

  /** The names that functions may rebind, and those whose objects they may change, at any time. */
  sharedNames(): { readonly rebound: ReadonlySet<string>; readonly changed: ReadonlySet<string> } {
    if (this.shared) return this.shared;
    const shared = { rebound: new Set<string>(), changed: new Set<string>() };
    for (const statement of this.outline.all) {
      if (!ownerOf(statement)) continue;
      for (const name of namesDeclaredOuter(this.text, statement)) shared.rebound.add(name);
      const changed = nameChanged(this.text, statement);
      if (changed !== undefined) shared.changed.add(changed);
    }
    return (this.shared = shared);
  }
}
