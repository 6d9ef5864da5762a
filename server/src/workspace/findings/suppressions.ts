import { ensure } from "../../core/collections";
import { lineStart, nextLineStart } from "../../core/edit";
import type { Finding } from "../../core/finding";
import type { Span } from "../../core/span";

interface Suppression {
  readonly start: number;
  readonly end: number;
  readonly codes: readonly string[];
}

const COMMENT = /(?:\/\/|\/\*|#)[ \t]*oplens-ignore:?((?:[ \t,]+[\w-]+\/[\w-]+)+)(?:[^\n*]*\*\/([^\n]*))?/g;
const COMMENT_LINES = /(?:[ \t]*(?:\/\/|#(?!\w))[^\n]*\n)*/y;

/** `oplens-ignore CODE` comments. One covers its own line or, standing alone, the next line of code. */
export class Suppressions {
  private readonly byFile = new Map<string, readonly Suppression[]>();

  constructor(private readonly textOf: (file: string) => string | undefined) {}

  /** A conflict is silenced at either of its places. */
  hide({ code, span, twin }: Finding): boolean {
    return this.covers(span, code) || (twin !== undefined && this.covers(twin, code));
  }

  forget(file: string): void {
    this.byFile.delete(file);
  }

  private covers({ file, start }: Span, code: string): boolean {
    const suppressions = ensure(this.byFile, file, () => findSuppressions(this.textOf(file) ?? ""));
    return suppressions.some((each) => each.start <= start && start < each.end && each.codes.includes(code));
  }
}

function findSuppressions(text: string): Suppression[] {
  if (!text.includes("oplens-ignore")) return [];
  return [...text.matchAll(COMMENT)].map(({ index, 1: codes = "", 2: codeAfter = "" }) => {
    const start = lineStart(text, index);
    let end = nextLineStart(text, index);
    if (text.slice(start, index).trim() === "" && codeAfter.trim() === "") {
      COMMENT_LINES.lastIndex = end;
      COMMENT_LINES.test(text);
      end = nextLineStart(text, COMMENT_LINES.lastIndex);
    }
    return { start, end, codes: codes.split(/[\s,]+/) };
  });
}
