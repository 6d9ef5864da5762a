import type { Fact } from "./fact";
import type { Registry } from "./registry";
import type { Span } from "./span";

/** Replaces `span` with `text`, whose line breaks are `\n`. An edit of a file that does not exist creates it. */
export interface Edit {
  readonly span: Span;
  readonly text: string;
}

export interface Fix {
  readonly title: string;
  /** Empty for a fix that only leads somewhere. */
  readonly edits: readonly Edit[];
  readonly goTo?: Span;
  /** The function whose parameters it changes. The fix is offered only where no other code names that function. */
  readonly changesFunction?: string;
}

export function insertAt(file: string, offset: number, text: string): Edit {
  return { span: { file, start: offset, end: offset }, text };
}

/** No fix where the text to change is computed, so that callers can spread the result. */
export function replacing(title: string, span: Span | undefined, text: string): Fix[] {
  return span ? [{ title, edits: [{ span, text }] }] : [];
}

/** No fix where the registration cannot be deleted alone. */
export function removing(title: string, fact: Fact, registry: Registry): Fix[] {
  return fact.removal ? [{ title, edits: [deletion(fact.removal, registry)] }] : [];
}

export function goingTo(title: string, fact: Fact): Fix[] {
  return fact.scope.role === "catalog" ? [] : [{ title, edits: [], goTo: fact.span }];
}

/** Deletes the span, with its lines where nothing else stands on them. */
export function deletion(span: Span, registry: Pick<Registry, "text">): Edit {
  const text = registry.text(span.file) ?? "";
  const start = lineStart(text, span.start);
  const end = nextLineStart(text, span.end);
  const alone = text.slice(start, span.start).trim() === "" && text.slice(span.end, end).trim() === "";
  return { span: alone ? { file: span.file, start, end } : span, text: "" };
}

/** As an edit's text must be, with `\n` for line breaks. */
export function textAt(text: string, span: Span): string {
  return text.slice(span.start, span.end).replaceAll("\r", "");
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

export function nextLineStart(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

export function indentationAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), nextLineStart(text, offset)))?.[0] ?? "";
}
