import type { TextCursor } from "../../../core/framework";
import { step } from "../../../syntax/cpp/lex/characters";

/** The half-typed registration around a cursor. */
export interface OpenRegistration {
  readonly macro: string;
  /** From the macro's name to the cursor, or to the opening quote of the string that it is in. Comments are blanked. */
  readonly code: string;
  /** What stands between that quote and the cursor. */
  readonly inString?: string;
  /** The whole statement, on both sides of the cursor. */
  readonly statement: string;
}

const MACRO = /\bREGISTER_(?:SYSTEM_)?(?:OP|KERNEL_BUILDER|XLA_OP)(?=\s*\()/g;

export function typingAt({ text, offset }: TextCursor): OpenRegistration | undefined {
  if (text.lastIndexOf("REGISTER_", offset) < 0) return undefined;
  // `code` has comments blanked; `bare` has the insides of strings blanked too. Both keep the text's offsets.
  let [code, bare] = ["", ""];
  let quote = -1;
  for (let at = 0, next; at < offset; at = next) {
    next = step(text, at);
    const piece = text.slice(at, Math.min(next, offset));
    const isComment = next > at + 1 && text[at] === "/";
    const isClosed =
      next <= offset &&
      (isComment ? text[at + 1] === "*" || next < offset : next > at + 1 && text[next - 1] === text[at]);
    if (isComment && !isClosed) return undefined;
    if (text[at] === '"' && next >= offset && !isClosed) quote = at;
    code += isComment ? " ".repeat(piece.length) : piece;
    bare += next > at + 1 ? " ".repeat(piece.length) : piece;
  }
  const start = [...bare.matchAll(MACRO)].at(-1);
  if (!start || hasEnded(bare.slice(start.index))) return undefined;
  const end = text.slice(offset).search(/;|\bREGISTER_|$/);
  return {
    macro: start[0].replace("SYSTEM_", ""),
    code: code.slice(start.index, quote < 0 ? offset : quote + 1),
    inString: quote < 0 ? undefined : text.slice(quote + 1, offset),
    statement: code.slice(start.index) + text.slice(offset, offset + end),
  };
}

/** After its semicolon, or inside a shape function's body. */
function hasEnded(bare: string): boolean {
  const withoutBodies = bare.replace(/\]\s*\([^()]*\)[^{;]*\{.*\}\s*\)/s, ")");
  return /;|\]\s*\(/.test(withoutBodies);
}
