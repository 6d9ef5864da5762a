import type { Span } from "../../../core/span";

export type TokenKind = "identifier" | "number" | "string" | "character" | "punctuator";

/** Its span is where it is spelled, which may be a macro's body. `siteOf` gives the place in the user's code. */
export interface Token extends Span {
  readonly kind: TokenKind;
  readonly text: string;
  /** White space comes before it. */
  spaced: boolean;
  /** The innermost macro use that produced it. */
  readonly expansion: Expansion | undefined;
  /** Made by `#`, `##`, `-D` or a built-in macro, so that no file spells it. */
  readonly synthetic: boolean;
  /** It named a macro inside that macro's own expansion, and so never expands. */
  painted: boolean;
  /** Says which macros are defined where it is written: see `MacroTable`. It is 0 in a macro's expansion. */
  readonly moment: number;
}

export interface Expansion {
  readonly macro: string;
  /** The file with the macro's `#define`. Empty for a built-in macro and for one from `-D`. */
  readonly definedIn: string;
  readonly parent: Expansion | undefined;
  /** The outermost use, one object for its whole chain. It grows when an inner macro takes arguments from the file. */
  readonly use: { readonly file: string; readonly start: number; end: number };
  /** The undecided macro without which some macro of the chain would be defined otherwise. */
  readonly assumes: string | undefined;
}

export interface TokenSource {
  next(): Token | undefined;
}

export function sourceOf(tokens: readonly Token[]): TokenSource {
  let index = 0;
  return { next: () => tokens[index++] };
}

/** The token itself, or the outermost macro use that produced it. */
export function siteOf(token: Token): Span {
  return copySpan(token.expansion?.use ?? token);
}

/** Where a file spells the token, which is the text that a fix would edit. */
export function spellingOf(token: Token): Span | undefined {
  return token.synthetic ? undefined : copySpan(token);
}

/** As `#` would print them. */
export function spell(tokens: readonly Token[], from = 0, to = tokens.length): string {
  // Adding strings up would keep each of the parts.
  const parts: string[] = [];
  for (let index = from, token; index < to && (token = tokens[index]); index++) {
    if (token.spaced && parts.length > 0) parts.push(" ");
    if (token.text !== "") parts.push(token.text);
  }
  return parts.join("");
}

/** Every token has one shape, in one order of fields, which keeps the hot loops monomorphic. */
export function makeToken(
  kind: TokenKind,
  text: string,
  at: Span,
  spaced: boolean,
  expansion: Expansion | undefined,
  synthetic: boolean,
): Token {
  const { file, start, end } = at;
  return { file, start, end, kind, text, spaced, expansion, synthetic, painted: false, moment: 0 };
}

export function copyOf({ file, start, end, kind, text, spaced, expansion, synthetic, painted, moment }: Token): Token {
  return { file, start, end, kind, text, spaced, expansion, synthetic, painted, moment };
}

function copySpan({ file, start, end }: Span): Span {
  return { file, start, end };
}
