// `##` makes names that no file spells. To know whether a macro may paste a trigger together, each paste in it is kept as
// a pattern: `REGISTER_##kind` may give any name that starts with `REGISTER_`.
import type { Macro, Part } from "../preprocess/macro";

/** Fixed text, the position of one of the macro's parameters, or `ANY`. */
type Piece = string | number | null;

const ANY = null;
const MOST_PIECES = 12;

export interface Paste {
  readonly pieces: readonly Piece[];
  /** How many parameters the macro has, or -1 where it is variadic. */
  readonly arity: number;
}

/** What is known of the other macros. */
interface OtherMacros {
  isMacro(name: string): boolean;
  /** The pastes of a macro that have one of its parameters in them. */
  openPastesOf(name: string): readonly Paste[];
}

export const ANY_NAME: Paste = { pieces: [ANY], arity: -1 };

/** Whether it depends on the macro's arguments. */
export function isOpen({ pieces }: Paste): boolean {
  return pieces.some((piece) => typeof piece === "number");
}

/**
 * The macro's own pastes, and those of the macros that it calls with its arguments filled in. Filling in matters:
 * `CONCAT(a, b)` may give any name, but a macro that calls `CONCAT(status_, __LINE__)` gives only one.
 */
export function pastesOf({ shape }: Macro, others: OtherMacros): Paste[] {
  const parts = shape.body.flatMap((part): readonly Part[] => part.optional ?? [part]);
  const isRest = (part: Part) => shape.variadic && part.parameter + 1 === shape.parameters?.length;
  const found: Piece[][] = [];
  let chain: Piece[] = [];
  for (const part of shape.body) {
    if (part.optional?.some(({ pastes }) => pastes)) found.push([ANY]);
    if (!part.pastes && chain.length === 0) continue;
    chain.push(part.optional || isRest(part) ? ANY : part.parameter < 0 ? part.token.text : part.parameter);
    if (!part.pastes) chain = (found.push(chain), []);
  }
  for (const [index, { token, parameter }] of parts.entries()) {
    const called = parameter < 0 ? others.openPastesOf(token.text) : [];
    if (called.length === 0) continue;
    const args = argumentsAfter(parts, index);
    const pieceFor = (argument: readonly Part[] = []): Piece => {
      const [only] = argument;
      if (!only) return "";
      if (argument.length > 1 || only.stringified) return ANY;
      // An argument that is a macro may be expanded before it is pasted.
      return only.parameter >= 0 ? only.parameter : others.isMacro(only.token.text) ? ANY : only.token.text;
    };
    for (const { pieces, arity } of called) {
      const lineUp = args?.length === arity && !args.flat().some(isRest);
      found.push(pieces.map((piece) => (typeof piece !== "number" ? piece : lineUp ? pieceFor(args[piece]) : ANY)));
    }
  }
  const arity = shape.variadic ? -1 : (shape.parameters?.length ?? 0);
  return found.map((pieces) => (pieces.length > MOST_PIECES ? ANY_NAME : { pieces, arity }));
}

/** Undefined where no whole call follows the name at `index`. */
function argumentsAfter(parts: readonly Part[], index: number): Part[][] | undefined {
  if (parts[index + 1]?.token.text !== "(") return undefined;
  const args: Part[][] = [[]];
  let depth = 0;
  for (const part of parts.slice(index + 2)) {
    const { text } = part.token;
    if (text === ")" && depth-- === 0) return args;
    if (text === "(") depth++;
    if (text === "," && depth === 0) args.push([]);
    else args.at(-1)?.push(part);
  }
  return undefined;
}

/**
 * The names that the paste may give, whatever its arguments. Undefined where it gives no name, as `, ## __VA_ARGS__`.
 * An argument with `##` on both sides is taken to be one token.
 */
export function patternOf({ pieces }: Paste): RegExp | undefined {
  const sources = pieces.map((piece) => (typeof piece === "string" ? piece.replaceAll("$", "\\$") : ".*"));
  const isName = pieces.every((piece) => typeof piece !== "string" || !/[^\w$\u00a1-\uffff]/.test(piece));
  return isName ? new RegExp(`^${sources.join("").replace(/(?:\.\*)+/g, ".*")}$`) : undefined;
}

/** Whether two or more of the pieces make up the name. */
export function isMadeOf(name: string, pieces: ReadonlySet<string>): boolean {
  const starts = new Set([0]);
  // A set's iteration takes in what is added on the way.
  for (const start of starts) {
    const last = start === 0 ? name.length - 1 : name.length;
    for (let end = start + 1; end <= last; end++) if (pieces.has(name.slice(start, end))) starts.add(end);
  }
  return starts.has(name.length);
}
