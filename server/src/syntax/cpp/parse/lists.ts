import type { Code, TokenRange } from "./code";

/** How far a template argument list is followed before its `<` is taken for a comparison. */
const LONGEST_TEMPLATE_ARGUMENTS = 500;

/** The `>` that closes the `<` at `open`, or -1 where that `<` is a comparison. */
export function closingAngle(code: Code, open: number, end = code.tokens.length): number {
  if (code.text(open) !== "<") return -1;
  const last = Math.min(end, open + LONGEST_TEMPLATE_ARGUMENTS);
  for (let at = open, depth = 0; at < last; at = code.after(at)) {
    const text = code.text(at);
    if (text === "<") depth++;
    else if (text === ">" && --depth === 0) return at;
    else if (text === ";" || text === "||" || text === ")" || text === "}") break;
  }
  return -1;
}

/** The index after the token, or after the brackets or template arguments that it opens. */
export function afterGroup(code: Code, index: number, end?: number): number {
  const close = code.tokens[index]?.text === "<" && code.isIdentifier(index - 1) ? closingAngle(code, index, end) : -1;
  return close < 0 ? code.after(index) : close + 1;
}

/** Splits at the commas outside brackets and template arguments. A trailing comma makes no item. */
export function splitAtCommas({ code, from, to }: TokenRange): TokenRange[] {
  const items: TokenRange[] = [];
  let start = from;
  for (let at = from; at < to; at = afterGroup(code, at, to)) {
    if (code.text(at) !== ",") continue;
    items.push(code.range(start, at));
    start = at + 1;
  }
  if (start < to) items.push(code.range(start, to));
  return items;
}

/** The items between the bracket at `open` and its partner. Undefined where it is never closed. */
export function itemsIn(code: Code, open: number): TokenRange[] | undefined {
  const close = code.partner(open);
  return close > open ? splitAtCommas(code.range(open + 1, close)) : undefined;
}

/** The first index from `from` on with one of these texts outside any group, else `to`. */
export function findOutsideGroups({ code, from, to }: TokenRange, ...texts: string[]): number {
  let at = from;
  while (at < to && !texts.includes(code.text(at))) at = afterGroup(code, at, to);
  return Math.min(at, to);
}
