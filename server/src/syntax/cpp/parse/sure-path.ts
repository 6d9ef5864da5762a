import { checkNesting } from "../limits";
import type { Code, TokenRange } from "./code";
import type { Body } from "./written-code";

const MACRO_NAME = /^[A-Z][A-Z\d_]+$/;
const JUMP = /^(return|goto|co_return)$/;
const HAS_HEAD = /^(if|for|while|switch)$/;

/**
 * The statements that run in every call, unless it has failed before: those in no branch or loop, up to the first one that
 * may leave the function. Of an `if` it gives the condition. A macro may hide a `return`, unless it `onlyFails`.
 */
export function* sureStatements(body: Body, onlyFails: (macro: string) => boolean): Iterable<TokenRange> {
  const { code } = body;
  for (let from = body.from; from < body.to;) {
    const text = code.text(from);
    // A bare block runs like the statements around it.
    if (text === "{" || text === "}") {
      from++;
      continue;
    }
    const statement = code.range(from, statementEnd(code, from, 0));
    const isCompound = HAS_HEAD.test(text) || text === "do" || text === "try";
    const isSure = !body.isUnderIf(from) && !body.isUnderIf(statement.to - 1);
    if (isSure && !isCompound) yield statement;
    if (isSure && text === "if" && code.text(from + 1) === "(") yield code.range(from + 2, code.partner(from + 1));
    if (mayLeave(isCompound ? statement : code.range(from, from + 1), onlyFails)) return;
    from = statement.to;
  }
}

/** The tokens that are evaluated whenever the expression is: none in a lambda, or after `?`, `&&` or `||`. */
export function* sureTokens({ code, from, to }: TokenRange): Iterable<number> {
  for (let at = from; at < to; at++) {
    const text = code.text(at);
    if (text === "?" || text === "&&" || text === "||" || text === "and" || text === "or") return;
    if (text === "sizeof" || text === "decltype") at = code.after(at + 1) - 1;
    else if (text === "{") at = code.after(at) - 1;
    else yield at;
  }
}

function mayLeave({ code, from, to }: TokenRange, onlyFails: (macro: string) => boolean): boolean {
  for (let at = from; at < to; at++) {
    if (!code.isIdentifier(at)) continue;
    const text = code.text(at);
    const startsStatement = at === from || /^([;{}):]|else)$/.test(code.text(at - 1));
    if (JUMP.test(text) || (startsStatement && isMacroUse(code, at) && !onlyFails(text))) return true;
  }
  return false;
}

function isMacroUse(code: Code, index: number): boolean {
  return MACRO_NAME.test(code.text(index)) && /^[(;]$/.test(code.text(index + 1));
}

function statementEnd(code: Code, from: number, depth: number): number {
  checkNesting(depth);
  let at = from;
  while (HAS_HEAD.test(code.text(at))) {
    const isIf = code.text(at) === "if";
    at = statementEnd(code, code.after(code.text(at + 1) === "(" ? at + 1 : at + 2), depth + 1);
    if (!isIf || code.text(at) !== "else") return at;
    at++;
  }
  if (code.text(at) === "{") return code.after(at);
  if (code.text(at) === "do") at = statementEnd(code, at + 1, depth + 1);
  if (code.text(at) === "try") {
    at = code.after(at + 1);
    while (code.text(at) === "catch") at = code.after(code.after(at + 1));
    return at;
  }
  // A macro may be a whole statement with no semicolon, so a keyword ends one too.
  const start = at;
  while (at < code.tokens.length && !/^[;}]$/.test(code.text(at))) {
    if (at > start && (HAS_HEAD.test(code.text(at)) || JUMP.test(code.text(at)))) return at;
    at = code.after(at);
  }
  return code.text(at) === ";" || at === from ? at + 1 : at;
}
