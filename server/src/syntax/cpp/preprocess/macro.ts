import { withoutContinuations } from "../lex/characters";
import { tokenize } from "../lex/lexer";
import type { Token } from "../lex/token";

/** One element of a macro's body. */
export interface Part {
  /** For a parameter, its name; after `#`, the `#`. */
  readonly token: Token;
  /** The parameter's position, or -1. */
  readonly parameter: number;
  /** The content of `__VA_OPT__(…)`. */
  readonly optional: readonly Part[] | undefined;
  readonly stringified: boolean;
  /** `##` follows it. */
  pastes: boolean;
}

export interface MacroShape {
  /** Undefined for an object-like macro. */
  readonly parameters: readonly string[] | undefined;
  readonly variadic: boolean;
  readonly body: readonly Part[];
}

const WORD = /[\w$\u00a1-\uffff]+/g;

/** The identifiers and numbers of a text, also in its strings and comments. */
export function wordsIn(text: string): readonly string[] {
  return text.match(WORD) ?? [];
}

/** A `#define`. Most are never used, so the body is tokenized on first use. */
export class Macro {
  private mentioned: readonly string[] | undefined;
  private parsed: MacroShape | undefined;

  /** `start` is right after the name. */
  constructor(
    readonly name: string,
    readonly file: string,
    private readonly text: string,
    private readonly start: number,
    private readonly end: number,
  ) {}

  get shape(): MacroShape {
    return (this.parsed ??= this.parse());
  }

  /** Its parameters and body, with continued lines joined. */
  get written(): string {
    return withoutContinuations(this.text.slice(this.start, this.end));
  }

  /** The words in its body but for its parameters. Those in a string or comment are among them. */
  get mentions(): readonly string[] {
    if (this.mentioned) return this.mentioned;
    const { written } = this;
    const words = new Set(wordsIn(written));
    for (const parameter of /^\([\w\s,.]*\)/.exec(written)?.[0].match(WORD) ?? []) words.delete(parameter);
    return (this.mentioned = [...words]);
  }

  private parse(): MacroShape {
    const tokens = tokenize(this.file, this.text, this.start, this.end);
    const takesArguments = this.written.startsWith("(");
    if (!takesArguments) return { parameters: undefined, variadic: false, body: toParts(tokens, undefined, false) };

    const close = tokens.findIndex((token) => token.text === ")");
    const list = tokens.slice(1, close < 0 ? undefined : close);
    const parameters = list.filter((token) => token.kind === "identifier").map((token) => token.text);
    const variadic = list.at(-1)?.text === "...";
    // GNU's `rest...` names the variable arguments itself.
    if (variadic && list.at(-2)?.kind !== "identifier") parameters.push("__VA_ARGS__");
    return { parameters, variadic, body: close < 0 ? [] : toParts(tokens.slice(close + 1), parameters, variadic) };
  }
}

function toParts(tokens: readonly Token[], parameters: readonly string[] | undefined, variadic: boolean): Part[] {
  const parts: Part[] = [];
  const isOperand = (text = "") => parameters?.includes(text) || (variadic && text === "__VA_OPT__");
  for (let index = 0, token; (token = tokens[index]); index++) {
    const previous = parts.at(-1);
    if (token.text === "##" && previous) {
      previous.pastes = true;
      continue;
    }
    const stringified = token.text === "#" && isOperand(tokens[index + 1]?.text);
    const name = tokens[stringified ? ++index : index]?.text ?? "";
    let optional: Part[] | undefined;
    if (variadic && name === "__VA_OPT__" && tokens[index + 1]?.text === "(") {
      const close = closingParenthesis(tokens, index + 1);
      optional = toParts(tokens.slice(index + 2, close), parameters, false);
      index = close;
    }
    parts.push({ token, parameter: parameters?.indexOf(name) ?? -1, optional, stringified, pastes: false });
  }
  return parts;
}

/** The end of the tokens where it is never closed. */
export function closingParenthesis(tokens: readonly Token[], open: number): number {
  for (let index = open, depth = 0; index < tokens.length; index++) {
    const text = tokens[index]?.text;
    if (text === "(") depth++;
    else if (text === ")" && --depth === 0) return index;
  }
  return tokens.length;
}
