// What a framework's reader needs to find the uses of its registration macros, and to list one that it cannot read.
import { unread, type FactSink } from "../../core/fact";
import type { Span } from "../../core/span";
import { siteOf } from "./lex/token";
import { spanOf, spelledSpan, type Code, type TokenRange } from "./parse/code";
import { parseOperand, unchain, type Expression, type MethodCall } from "./parse/expression";
import { flowAt } from "./parse/flow";

/** One use of a registration macro: `MACRO(arguments).Calls(…)`. */
export interface MacroCall extends TokenRange {
  readonly args: readonly Expression[];
  readonly calls: readonly MethodCall[];
}

/** The uses of these macros, in order. One whose parenthesis is not yet closed is left out. */
export function macroCallsOf(code: Code, macros: readonly string[]): MacroCall[] {
  return startsOf(code, macros).flatMap((from) => {
    const whole = parseOperand(code, from);
    const { head, calls } = unchain(whole);
    return head.kind === "call" ? [{ code, from, to: whole.to, args: head.args, calls }] : [];
  });
}

/** The indices of these macros' names, in order. */
export function startsOf(code: Code, macros: readonly string[]): number[] {
  return macros.flatMap((macro) => code.uses(macro)).sort((a, b) => a - b);
}

export function listUnread(site: TokenRange, key: string, reason: string, sink: FactSink): void {
  sink.add(unread, key, { span: spanOf(site), reason }, flowAt(site.code, site.from));
}

/** The text of a builder call from its dot. It may be a macro's body that holds the macro's parameters. */
export function callSpanOf({ code, from, to }: MethodCall): Span | undefined {
  const dot = code.tokens[from - 1];
  const close = code.tokens[to - 1];
  if (!dot || !close || dot.synthetic || close.synthetic) return undefined;
  const isOneText = dot.expansion === close.expansion && dot.file === close.file && dot.start < close.end;
  return isOneText ? { file: dot.file, start: dot.start, end: close.end } : spelledSpan(code.range(from - 1, to));
}

/**
 * Whether a reader may list the token as a registration that came to nothing. That holds in a unit that has a trigger, and
 * else where the unit's own file spells one of the reader's `lookAlikes` for it. No other file is read at all.
 */
export function isWrittenInUnit(code: Code, index: number, lookAlikes: RegExp): boolean {
  const token = code.tokens[index];
  let outermost = token?.expansion;
  while (outermost?.parent) outermost = outermost.parent;
  const isOwn = token !== undefined && siteOf(token).file === code.unit.file;
  return (isOwn && lookAlikes.test(outermost?.macro ?? token.text)) || code.triggers.length > 0;
}
