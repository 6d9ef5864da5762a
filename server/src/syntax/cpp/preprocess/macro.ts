import { Derivable } from "../derivable";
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

/** A `#define`. Most are never used, so the body is tokenized on first use. */
export class Macro extends Derivable {
  /** Its expansion is being rescanned, during which its name does not expand. */
  busy = false;
  /** The file whose include guard it is. */
  guards: { doneIn: number } | undefined;
  private parsed: MacroShape | undefined;

  /** `start` is right after the name. */
  constructor(
    readonly name: string,
    readonly file: string,
    private readonly text: string,
    private readonly start: number,
    private readonly end: number,
  ) {
    super();
  }

  get shape(): MacroShape {
    return (this.parsed ??= this.parse());
  }

  /** Each environment makes its own macros, for `-D` and the built-in ones alike. */
  equals(other: Macro | undefined): boolean {
    if (this === other) return true;
    if (other?.file !== "" || this.file !== "") return false;
    return this.text.slice(this.start, this.end) === other.text.slice(other.start, other.end);
  }

  private parse(): MacroShape {
    const tokens = tokenize(this.file, this.text, this.start, this.end);
    const takesArguments = /^(?:\\\r?\n)*\(/.test(this.text.slice(this.start, this.start + 8));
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
