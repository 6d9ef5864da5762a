import type { TokenRange } from "../parse/code";
import { parseExpression } from "../parse/expression";
import { findOutsideGroups } from "../parse/lists";
import { evaluate, type Constant, type Knowledge } from "./constant";

/** Calls that change a container, after which its initializer no longer says what it holds. */
const CHANGES = /^(push_back|emplace_back|emplace|insert|erase|clear|pop_back|resize|assign)$/;

/**
 * The values that an expression takes in a loop such as `for (auto& name : names)`, where `names` is a constant list.
 * Undefined where it uses no such loop's variable.
 */
export function valuesInLoop(expression: TokenRange, knowledge: Knowledge): Constant[] | undefined {
  const { code } = expression;
  const names = new Set(code.tokens.slice(expression.from, expression.to).map(({ text }) => text));
  for (const loop of code.uses("for").toReversed()) {
    const close = code.partner(loop + 1);
    if (close < 0 || close > expression.from) continue;
    const end =
      code.text(close + 1) === "{"
        ? code.partner(close + 1)
        : findOutsideGroups(code.range(close + 1, code.tokens.length), ";");
    const colon = findOutsideGroups(code.range(loop + 2, close), ":");
    const variable = code.text(colon - 1);
    if (end < expression.from || colon >= close || !code.isIdentifier(colon - 1) || !names.has(variable)) continue;

    const list = evaluate(parseExpression(code.range(colon + 1, close)), knowledge);
    const isChanged = code.uses(code.text(close - 1)).some((use) => CHANGES.test(code.text(use + 2)));
    // A test in the body may leave some items out.
    const isFiltered = code.tokens.slice(close, expression.from).some(({ text }) => /^(if|switch)$/.test(text));
    if (list.kind !== "list" || isChanged || isFiltered) return undefined;
    return list.items.map((item) =>
      evaluate(parseExpression(expression), {
        ...knowledge,
        fixed: (part, inner) =>
          part.kind === "name" && part.path.join() === variable ? item : knowledge.fixed?.(part, inner),
      }),
    );
  }
  return undefined;
}
