import type { Span } from "../span";

/** A string's value, with the places where its characters were written. */
export interface SourceString {
  readonly value: string;
  /** What to underline when no narrower place is known. */
  readonly span: Span;
  /** The runs that stand in a file letter for letter. Escapes and computed parts have none. */
  readonly pieces: readonly Piece[];
}

/** `value[offset…]` is spelled at `span`, and is as long as it. */
interface Piece {
  readonly offset: number;
  readonly span: Span;
}

/** A string that stands at `span` exactly as it reads, without its quotes. */
export function verbatim(value: string, span: Span): SourceString {
  return { value, span, pieces: [{ offset: 0, span }] };
}

/** A string that a macro or an expression built at `span`. */
export function computed(value: string, span: Span): SourceString {
  return { value, span, pieces: [] };
}

export function concatenate(parts: readonly SourceString[], span: Span): SourceString {
  let value = "";
  const pieces: Piece[] = [];
  for (const part of parts) {
    for (const piece of part.pieces) pieces.push({ offset: value.length + piece.offset, span: piece.span });
    value += part.value;
  }
  return { value, span, pieces };
}

/** The text to edit in order to change `value[start…end]`, where one run holds all of it. */
export function editableSpan(text: SourceString, start = 0, end = text.value.length): Span | undefined {
  for (const { offset, span } of text.pieces) {
    if (offset <= start && end <= offset + span.end - span.start) {
      return { file: span.file, start: span.start + start - offset, end: span.start + end - offset };
    }
  }
  return undefined;
}

/** The narrowest place that shows `value[start…end]`, even across adjacent literals. */
export function visibleSpan(text: SourceString, start = 0, end = text.value.length): Span {
  const whole = editableSpan(text, start, end);
  if (whole) return whole;
  const first = editableSpan(text, start, start + 1);
  const last = editableSpan(text, end - 1, end);
  const ordered = first && last && first.file === last.file && first.start < last.end;
  return ordered ? { file: first.file, start: first.start, end: last.end } : text.span;
}
