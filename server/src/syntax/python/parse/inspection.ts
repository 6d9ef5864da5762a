import type { Statement } from "./outline";

const INSPECTORS = /\b(?:isinstance|issubclass|hasattr|len|id)$/;
/** Further into a statement, such as a table of thousands of rows, a name is taken to be used. */
const LONGEST_LEAD = 2000;
const DOTTED_NAME = /[\w.]*/y;
const AFTER_MEMBERSHIP = /\sin\s+[\w.]*$/;

/**
 * Whether the name at an offset is only looked at, as in `isinstance(layer, Attention)` or in an annotation. Its value then
 * goes nowhere, and nothing calls it. `code` is the statement's text from its start, as `codeIn` gives it.
 */
export function isOnlyInspected(statement: Statement, code: string, offset: number): boolean {
  const { keyword, start, head } = statement;
  DOTTED_NAME.lastIndex = offset - start;
  DOTTED_NAME.test(code);
  if (offset < head.start || /^\s*\(/.test(code.slice(DOTTED_NAME.lastIndex, DOTTED_NAME.lastIndex + 80))) return false;
  if (offset - head.start > LONGEST_LEAD) return false;
  const before = code.slice(head.start - start, offset - start).replace(/^(def\s+\w+)\s+/, "$1");
  const { callee, item } = placeAfter(before);
  if (callee !== undefined && INSPECTORS.test(callee)) return true;
  if (keyword === "def") return callee === undefined || !item.includes("=");
  if (keyword === "") return callee === undefined && /^[\w.]+\s*:[^=]*$/.test(item);
  return (
    callee === undefined && /^(assert|if|elif)$/.test(keyword) && AFTER_MEMBERSHIP.test(item) && !/\bfor\b/.test(item)
  );
}

/** What stands before the parenthesis of the innermost call that is still open, and the text of its current argument. */
function placeAfter(code: string): { callee: string | undefined; item: string } {
  let itemStart: number | undefined;
  for (let at = code.length - 1, depth = 0; at >= 0; at--) {
    const character = code.charAt(at);
    if (")]}".includes(character)) depth++;
    else if (character === "," && depth === 0) itemStart ??= at + 1;
    else if ("([{".includes(character) && depth > 0) depth--;
    else if (character === "(" && /[\w)\]]/.test(code.charAt(at - 1)))
      return { callee: code.slice(Math.max(0, at - 20), at), item: code.slice(itemStart ?? at + 1) };
    else if ("([{".includes(character)) itemStart = undefined;
  }
  return { callee: undefined, item: code };
}
