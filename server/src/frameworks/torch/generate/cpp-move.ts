import { deletion, indentationAt, insertAt, nextLineStart, textAt, type Edit } from "../../../core/edit";
import type { Span } from "../../../core/span";
import type { CppBlock, CppCall } from "../model/facts";
import { conditionsBetween, underConditions } from "../../../syntax/cpp/conditions-text";

/** A block to write. One with no key is a fragment. */
type BlockHead = Pick<CppBlock, "namespace" | "key" | "variable" | "stable">;

export function printBlock(
  { namespace, key, variable, stable }: BlockHead,
  statement: string,
  indentation = "  ",
): string {
  const head = key === undefined ? `FRAGMENT(${namespace}, ${variable})` : `IMPL(${namespace}, ${key}, ${variable})`;
  return `${stable ? "STABLE_" : ""}TORCH_LIBRARY_${head} {\n${indentation}${statement}\n}`;
}

/** Puts whole lines after a block, and after whatever else stands on its last line if that is only a comment. */
export function afterBlock({ body }: CppBlock, text: string, lines: string): Edit {
  const rest = /^;?[ \t]*(\/\/.*|(?=\r?\n|$))/.exec(text.slice(body.end, nextLineStart(text, body.end)));
  return insertAt(body.file, body.end + (rest?.[0].length ?? 0), `\n\n${lines}${rest ? "" : "\n"}`);
}

/** Moves a call to a new block after its own, under the same `#if`s. `statement` is its new text, if that differs. */
export function moveToBlock(call: CppCall, head: BlockHead, text: string, statement?: string): Edit[] | undefined {
  const { block, statement: span } = call;
  if (!span || /^\s*#\s*(undef|define)\b/m.test(text.slice(span.end, block.body.end))) return undefined;
  const indentation = indentationAt(text, span.start) || "  ";
  const moved = printBlock(head, statement ?? textAt(text, span), indentation);
  const conditions = conditionsBetween(text, block.body.start, span.start);
  const removal = deletion(withBareConditions(span, text), { text: () => text });
  return [removal, afterBlock(block, text, underConditions(conditions, moved))];
}

/** Whether the statement is all that its block holds. */
export function fillsBlock({ block: { body }, statement }: CppCall, text: string): boolean {
  return (
    statement !== undefined &&
    text.slice(body.start + 1, body.end - 1).trim() === text.slice(statement.start, statement.end)
  );
}

/** The span with the `#if` and `#endif` around it, where they hold nothing else. */
export function withBareConditions(span: Span, text: string): Span {
  const before = /#[ \t]*if.*(?<!\\\r?)\r?\n\s*$/.exec(text.slice(Math.max(0, span.start - 300), span.start));
  const after = /^\s*#[ \t]*endif.*/.exec(text.slice(span.end, span.end + 300));
  return before && after ? { ...span, start: span.start - before[0].length, end: span.end + after[0].length } : span;
}
