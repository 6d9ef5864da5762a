import path from "node:path";
import { countLeading, ensure } from "../core/collections";
import type { Span } from "../core/span";

/** As in LSP: both count from 0, and characters are UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

/** As people read it: the path is relative, and both numbers count from 1. */
export interface FilePosition {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** Converts between offsets and positions. It keeps each text that it has seen, so make a new one after an edit. */
export class Positions {
  private readonly files = new Map<string, { text: string; lineStarts: number[] }>();

  constructor(
    private readonly source: { text(file: string): string | undefined },
    /** What paths are shown relative to. */
    readonly root: string,
  ) {}

  position(file: string, offset: number): Position {
    const { lineStarts } = this.lines(file);
    const line = Math.max(0, countLeading(lineStarts, (start) => start <= offset) - 1);
    return { line, character: offset - (lineStarts[line] ?? 0) };
  }

  range(span: Span): { start: Position; end: Position } {
    return { start: this.position(span.file, span.start), end: this.position(span.file, span.end) };
  }

  /** A position past the end of its line, or of the file, means that end. */
  offset(file: string, { line, character }: Position): number {
    const { text, lineStarts } = this.lines(file);
    return (lineStarts[line] ?? text.length) + Math.min(character, this.lineText(file, line).length);
  }

  place(file: string, offset: number): FilePosition {
    const { line, character } = this.position(file, offset);
    return { file: this.path(file), line: line + 1, column: character + 1 };
  }

  path(file: string): string {
    return path.relative(this.root, file).replaceAll(path.sep, "/");
  }

  text(file: string): string {
    return this.lines(file).text;
  }

  /** Without its line break. */
  lineText(file: string, line: number): string {
    const { text, lineStarts } = this.lines(file);
    return text.slice(lineStarts[line] ?? text.length, lineStarts[line + 1]).replace(/\r?\n$|\r$/, "");
  }

  private lines(file: string) {
    return ensure(this.files, file, () => {
      const text = this.source.text(file) ?? "";
      const lineStarts = [0];
      for (const lineBreak = /\r\n?|\n/g; lineBreak.test(text);) lineStarts.push(lineBreak.lastIndex);
      return { text, lineStarts };
    });
  }
}
