import { afterBlank, BACKSLASH, NEWLINE, SLASH, SPACE, step } from "./characters";

/** A block comment's slash, or a raw string's quote. */
const OPENER = /\/\*|R"/g;

/**
 * Moves forward through a text, and tells code from comments and literals. Only block comments and raw strings outlast
 * their line, so it looks at no lines but theirs and those that it is asked about.
 */
export class Cursor {
  /** Nothing but white space and comments comes before it on its line. */
  startsLine = true;
  private at = 0;
  private opener = -1;

  constructor(private readonly text: string) {}

  /** Moves to the offset, or past the comment or literal around it. False then, and for an offset that it has passed. */
  reaches(target: number): boolean {
    const { text } = this;
    while (this.at < target) {
      if (this.opener < this.at) this.opener = nextOpener(text, this.at);
      const stop = Math.min(target, this.opener + 1);
      let at = lineStartWithin(text, this.at, stop - 1);
      while (at < stop) {
        const after = afterBlank(text, at);
        if (after === at) this.startsLine = false;
        else if (text.charCodeAt(at) === NEWLINE) this.startsLine = true;
        at = after > at ? after : step(text, at);
      }
      this.at = at;
    }
    return this.at === target;
  }

  /** The offset must be outside any comment or literal. */
  skipTo(offset: number): void {
    this.at = Math.max(this.at, offset);
  }
}

function nextOpener(text: string, from: number): number {
  OPENER.lastIndex = Math.max(0, from - 1);
  while (OPENER.test(text)) {
    const last = OPENER.lastIndex - 1;
    const opener = text.charCodeAt(last - 1) === SLASH ? last - 1 : last;
    if (opener >= from) return opener;
  }
  return text.length;
}

/** The last line break up to `offset` that no backslash continues, or `from` where none comes after that. */
function lineStartWithin(text: string, from: number, offset: number): number {
  for (let at = offset; at > from; at--) {
    if (text.charCodeAt(at) !== NEWLINE) continue;
    let before = at - 1;
    while (before > from && text.charCodeAt(before) <= SPACE && text.charCodeAt(before) !== NEWLINE) before--;
    if (text.charCodeAt(before) !== BACKSLASH) return at;
  }
  return from;
}
