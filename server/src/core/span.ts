/** A range of UTF-16 offsets in a file's decoded text. `file` is absolute, with `/` separators. */
export interface Span {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

export function covers(span: Span, file: string, offset: number): boolean {
  return span.file === file && span.start <= offset && offset <= span.end;
}

export function encloses(outer: Span, inner: Span): boolean {
  return outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;
}

export function sameSpan(a: Span, b: Span): boolean {
  return a.start === b.start && a.end === b.end && a.file === b.file;
}

export function spanKey(span: Span): string {
  return `${span.file}:${span.start}:${span.end}`;
}

export function compareSpans(a: Span, b: Span): number {
  return compareText(a.file, b.file) || a.start - b.start || a.end - b.end;
}

/** By code unit, so that results are the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Where a link leads. With `body`, the editor leads to that C++ function's definition instead, if it finds it. */
export interface Link extends Span {
  readonly body?: { readonly name: string; readonly isMethod?: boolean; readonly parameters?: number };
}
