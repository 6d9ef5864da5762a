import type { Binding } from "./bindings";
import { drain } from "../lex/lexer";
import { checkNesting } from "../limits";
import type { Macro } from "./macro";
import type { MacroTable } from "./macro-table";
import { substitute } from "./substitute";
import { copyOf, type Token, type TokenSource } from "../lex/token";

/** Tokens waiting to be read. While they come from a macro, that macro does not expand again. */
interface Context {
  readonly tokens: readonly Token[];
  readonly macro: Macro | undefined;
  readonly outer: Context | undefined;
  index: number;
}

const NO_TOKENS: TokenSource = { next: () => undefined };

/** Expands macros as they were defined at each token's own place in the unit. */
export class Expander implements TokenSource {
  private innermost: Context | undefined;
  private pendingSpace = false;

  constructor(
    private readonly source: TokenSource,
    private readonly macros: MacroTable,
    private moment = 0,
    private readonly depth = 0,
  ) {
    checkNesting(depth);
  }

  /** The next token will come straight from the source. */
  get idle(): boolean {
    let context = this.innermost;
    while (context && context.index >= context.tokens.length) context = context.outer;
    return context === undefined;
  }

  next(): Token | undefined {
    try {
      for (let token = this.read(); token; token = this.read()) {
        if (this.pendingSpace) token.spaced = true;
        this.pendingSpace = false;
        const binding = token.kind === "identifier" && !token.painted && this.macros.at(token.text, this.moment);
        if (!binding || !this.enter(token, binding)) return token;
      }
      return undefined;
    } catch (error) {
      // Macros are shared between units, so none may stay marked as busy.
      while (this.innermost) this.leave();
      throw error;
    }
  }

  /** The name after `defined`, with the parenthesis before it if there is one. */
  unexpandedOperand(): Token[] {
    const first = this.read();
    const name = first?.text === "(" ? this.read() : undefined;
    return [first, name].filter((token) => token !== undefined);
  }

  /** Expands tokens that stand alone: a macro's argument, or the path of an `#include`. */
  static expandAll(tokens: readonly Token[], macros: MacroTable, moment: number, depth = 0): Token[] {
    const expander = new Expander(NO_TOKENS, macros, moment, depth);
    expander.push(tokens, undefined);
    return drain(expander);
  }

  private read(): Token | undefined {
    let token: Token | undefined;
    for (let context; !token && (context = this.innermost);) {
      if (context.index < context.tokens.length) token = context.tokens[context.index++];
      else this.leave();
    }
    token ??= this.source.next();
    if (token && token.moment > 0) this.moment = token.moment;
    return token;
  }

  private enter(name: Token, { macro, assumes }: Binding): boolean {
    if (!macro) return false;
    if (macro.busy) {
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
      expansion: { macro: macro.name, parent, use, assumes: parent?.assumes ?? assumes },
      args,
      expandedArgument: (position) => (expanded[position] ??= this.expandArgument(args[position] ?? [])),
      charge: this.macros.charge,
    });
    if (tokens[0]) tokens[0].spaced = false;
    this.pendingSpace = name.spaced;
    this.push(tokens, macro);
    return true;
  }

  private expandArgument(tokens: readonly Token[]): readonly Token[] {
    const hasMacro = tokens.some((token) => token.kind === "identifier" && this.macros.at(token.text, this.moment));
    if (!hasMacro) return tokens;
    this.macros.charge(tokens.length);
    // Expanding marks tokens, and `#` may still need them as they were written.
    const copies = tokens.map(copyOf);
    return Expander.expandAll(copies, this.macros, this.moment, this.depth + 1);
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
      else if (token.kind === "identifier" && this.macros.at(token.text, this.moment)?.macro?.busy)
        token.painted = true;
      if (token.text === "," && depth === 0 && !(variadic && args.length === count)) args.push((current = []));
      else current.push(token);
    }
    this.macros.charge(taken.length);
    this.push(taken, undefined);
    return undefined;
  }

  private push(tokens: readonly Token[], macro: Macro | undefined): void {
    if (macro) macro.busy = true;
    this.innermost = { tokens, macro, outer: this.innermost, index: 0 };
  }

  private leave(): void {
    const macro = this.innermost?.macro;
    this.innermost = this.innermost?.outer;
    if (macro) macro.busy = false;
  }
}
