import { drain } from "../lex/lexer";
import { copyOf, sourceOf, type Token, type TokenSource } from "../lex/token";
import { checkNesting, ExpansionBudget } from "../limits";
import type { Macro } from "./macro";
import type { Binding, MacroLookup } from "./macro-table";
import { substitute } from "./substitute";

/** Tokens waiting to be read. While they come from a macro, that macro does not expand again. */
interface Context {
  readonly tokens: readonly Token[];
  readonly macro: Macro | undefined;
  readonly outer: Context | undefined;
  index: number;
}

/** Expands macros as they were defined at each token's own place in the unit. */
export class Expander implements TokenSource {
  private innermost: Context | undefined;
  private pendingSpace = false;

  private readonly depth: number;

  /** `caller` is the expander for whose macro this one expands an argument. */
  constructor(
    private readonly source: TokenSource,
    private readonly macros: MacroLookup,
    private moment = 0,
    private readonly budget = new ExpansionBudget(),
    private readonly caller?: Expander,
  ) {
    checkNesting((this.depth = caller ? caller.depth + 1 : 0));
  }

  /** The next token will come straight from the source. */
  get idle(): boolean {
    let context = this.innermost;
    while (context && context.index >= context.tokens.length) context = context.outer;
    return context === undefined;
  }

  next(): Token | undefined {
    for (let token = this.read(); token; token = this.read()) {
      if (this.pendingSpace) token.spaced = true;
      this.pendingSpace = false;
      const binding = token.kind === "identifier" && !token.painted && this.macros.at(token.text, this.moment);
      if (!binding || !this.enter(token, binding)) return token;
    }
    return undefined;
  }

  /** The name after `defined`, with the parenthesis before it if there is one. */
  unexpandedOperand(): Token[] {
    const first = this.read();
    const name = first?.text === "(" ? this.read() : undefined;
    return [first, name].filter((token) => token !== undefined);
  }

  /** Expands tokens that stand alone, such as the path of an `#include`. */
  static expandAll(tokens: readonly Token[], macros: MacroLookup, moment: number, budget: ExpansionBudget): Token[] {
    return drain(new Expander(sourceOf(tokens), macros, moment, budget));
  }

  private read(): Token | undefined {
    let token: Token | undefined;
    for (let context; !token && (context = this.innermost);) {
      if (context.index < context.tokens.length) token = context.tokens[context.index++];
      else this.innermost = context.outer;
    }
    token ??= this.source.next();
    if (token && token.moment > 0) this.moment = token.moment;
    return token;
  }

  private enter(name: Token, { macro, assumes }: Binding): boolean {
    if (!macro) return false;
    if (this.isExpanding(macro)) {
      name.painted = true;
      return false;
    }
    const { shape } = macro;
    const call = shape.parameters && this.readArguments(shape.parameters.length, shape.variadic);
    if (shape.parameters && !call) return false;

    const parent = name.expansion;
    const use = parent?.use ?? { file: name.file, start: name.start, end: name.end };
    const close = call?.close;
    if (close && !close.expansion && close.file === use.file) use.end = Math.max(use.end, close.end);
    const args = call?.args ?? [];
    const expanded: (readonly Token[] | undefined)[] = [];
    const tokens = substitute({
      shape,
      expansion: { macro: macro.name, definedIn: macro.file, parent, use, assumes: parent?.assumes ?? assumes },
      args,
      expandedArgument: (position) => (expanded[position] ??= this.expandArgument(args[position] ?? [])),
      budget: this.budget,
    });
    if (tokens[0]) tokens[0].spaced = false;
    this.pendingSpace = name.spaced;
    this.push(tokens, macro);
    return true;
  }

  private expandArgument(tokens: readonly Token[]): readonly Token[] {
    const hasMacro = tokens.some((token) => token.kind === "identifier" && this.macros.at(token.text, this.moment));
    if (!hasMacro) return tokens;
    this.budget.spend(tokens.length);
    // Expanding marks tokens, and `#` may still need them as they were written.
    const copies = tokens.map(copyOf);
    return drain(new Expander(sourceOf(copies), this.macros, this.moment, this.budget, this));
  }

  /** Where no well-formed call follows, as in a half-typed file, all that was read is put back. */
  private readArguments(count: number, variadic: boolean): { args: Token[][]; close: Token } | undefined {
    const open = this.read();
    if (!open) return undefined;
    const taken = [open];
    let current: Token[] = [];
    const args = [current];
    for (let depth = 0, token; open.text === "(" && (token = this.read());) {
      taken.push(token);
      if (token.text === ")" && depth === 0) {
        if (args.length === 1 && current.length === 0 && count === (variadic ? 1 : 0))
          return { args: [], close: token };
        if (args.length === count || (variadic && args.length === count - 1)) return { args, close: token };
        break;
      }
      if (token.text === "(") checkNesting(++depth);
      else if (token.text === ")") depth--;
      else if (token.kind === "identifier" && this.isExpanding(this.macros.at(token.text, this.moment)?.macro))
        token.painted = true;
      if (token.text === "," && depth === 0 && !(variadic && args.length === count)) args.push((current = []));
      else current.push(token);
    }
    this.budget.spend(taken.length);
    this.push(taken, undefined);
    return undefined;
  }

  private push(tokens: readonly Token[], macro: Macro | undefined): void {
    this.innermost = { tokens, macro, outer: this.innermost, index: 0 };
  }

  private isExpanding(macro: Macro | undefined): boolean {
    if (!macro) return false;
    for (let context = this.innermost; context; context = context.outer) if (context.macro === macro) return true;
    return this.caller?.isExpanding(macro) ?? false;
  }
}
