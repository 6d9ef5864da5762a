import type { Span } from "../../../core/span";
import type { Expression } from "../parse/ast";
import { codeIn } from "../parse/lines";
import { isDefinition, type Range, type Statement } from "../parse/outline";
import { namesBoundIn, partsOf } from "../parse/walk";
import type { PythonModule } from "./module";

const AUGMENTED = /^\w+\s*(?:\*\*|\/\/|<<|>>|[-+*/%&|^])=/;
/** `pass`, `...`, a docstring, or a call of a plain function, which may be one that raises. */
const COMPUTES_NOTHING = /^(pass$|\.\.\.$|\w*["'(])/;

/** One way in which a function gives its result. */
export interface Return {
  readonly span: Span;
  /** `None` for a bare `return`. Absent for a statement with a syntax error. */
  readonly value?: Expression;
}

/** What the text of a `def` or lambda says, without running it. Functions and classes inside it are no part of it. */
export class FunctionBody {
  private readonly statements: Statement[] = [];

  constructor(
    private readonly module: PythonModule,
    private readonly source: Statement | Expression,
  ) {
    const add = (statement: Statement) => {
      if (isDefinition(statement)) return;
      this.statements.push(statement);
      statement.body.forEach(add);
    };
    if (!("kind" in source)) source.body.forEach(add);
  }

  /** All that follows the colon. */
  whole(): Span {
    const { source } = this;
    return this.span("kind" in source ? source : { start: source.head.end, end: source.end });
  }

  span(range: Range): Span {
    return this.module.span(range);
  }

  text(range: Range): string {
    return this.module.slice(range);
  }

  /** Each `return`. A function with none returns `None`, unless it raises or yields, or is a stub that computes nothing. */
  returns(): Return[] {
    const { source, module } = this;
    if ("kind" in source) return [{ span: module.span(source), value: source }];
    const none = (range: Range): Expression => ({ kind: "constant", value: { kind: "none" }, ...range });
    if (/\byield\b/.test(codeIn(module.text, source))) return [];
    const written = this.statements.filter(({ keyword }) => keyword === "return");
    if (written.length === 0) {
      const mayRaise = this.statements.some(({ keyword }) => keyword === "raise" || keyword === "assert");
      const isStub = this.statements.every(
        ({ head, equals }) => equals < 0 && COMPUTES_NOTHING.test(module.slice(head)),
      );
      return mayRaise || isStub ? [] : [{ span: module.span(source.head), value: none(source.head) }];
    }
    return written.map((statement) => ({
      span: module.span(statement.head),
      value: module.slice(statement.head) === "return" ? none(statement.head) : module.syntax(statement),
    }));
  }

  /** Whether it has a `raise` outside any branch, and no way out before that. */
  onlyRaises(): boolean {
    const { source } = this;
    return !("kind" in source) && source.body.some(({ keyword }) => keyword === "raise") && this.returns().length === 0;
  }

  /** Every expression and assignment in the statements whose text matches. Only those are parsed. */
  expressions(pattern: RegExp): Expression[] {
    const { source, module } = this;
    const roots =
      "kind" in source
        ? [source]
        : this.statements.flatMap((each) => (pattern.test(module.slice(each.head)) && module.syntax(each)) || []);
    const within = (expression: Expression): Expression[] =>
      namesBoundIn(expression).length > 0 ? [] : [expression, ...partsOf(expression).flatMap(within)];
    return roots.flatMap(within);
  }

  /** Whether a parameter still holds its argument at an offset. `x += 1` keeps a tensor, so it does not count. */
  holdsArgument(parameter: string, offset: number): boolean {
    return (
      !this.isRebound(parameter) &&
      this.bindersOf(parameter).every(
        (binder) =>
          AUGMENTED.test(this.module.slice(binder.head)) ||
          offset < (binder.keyword === "" ? binder.end : binder.start),
      )
    );
  }

  /** The value of a local variable that is assigned once, by itself. */
  valueOf(variable: string): Expression | undefined {
    const [binder, second] = this.bindersOf(variable);
    const syntax =
      binder?.keyword === "" && !second && !this.isRebound(variable) ? this.module.syntax(binder) : undefined;
    const isAlone = syntax?.kind === "assignment" && syntax.targets.every(({ kind }) => kind === "name");
    return isAlone ? syntax.value : undefined;
  }

  private isRebound(name: string): boolean {
    const { source, module } = this;
    return !("kind" in source) && (module.isRebound(name, source) || module.names(source).outer.has(name));
  }

  private bindersOf(name: string): readonly Statement[] {
    return "kind" in this.source ? [] : (this.module.names(this.source).binders.get(name) ?? []);
  }
}
