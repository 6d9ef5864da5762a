import { unique } from "../../../core/collections";
import { afterContinuation, afterWord, isWordCharacter } from "../lex/characters";

/** Words are searched for by this many letters: far fewer alternatives than there are words. */
const STEM_LENGTH = 9;
const IN_CAPITALS = /^[A-Z\d_]{7}/;
/** Up to this length the engine searches for a text by its first letter, which is fast where that is rare. */
const NEEDLE_LENGTH = 6;
const CAPITALS_FROM_THE_RAREST = "ZJQXYBWKVHLGUMPDFONCRSIEAT";
const MOST_NEEDLES = 12;

/**
 * Finds whole words in text. One pattern for all that are in capitals skips through source at a tenth of the cost of one
 * with small letters in it, so the few others get a search each.
 */
export class NameSearch {
  private readonly stems: RegExp | undefined;
  private readonly needles: readonly string[];

  constructor(private readonly words: ReadonlySet<string>) {
    const all = [...words];
    const needles = unique(all.filter((word) => !IN_CAPITALS.test(word)).map(needleOf));
    this.needles = needles.length <= MOST_NEEDLES ? needles : [];
    const inPattern = this.needles.length > 0 ? all.filter((word) => IN_CAPITALS.test(word)) : all;
    const stems = unique(inPattern.map((word) => word.slice(0, STEM_LENGTH).replaceAll("$", "\\$")));
    this.stems = stems.length > 0 ? new RegExp(stems.join("|"), "g") : undefined;
  }

  /** Where the words start, in no order and some more than once. */
  offsetsIn(text: string): number[] {
    const found: number[] = [];
    const { stems } = this;
    if (stems) stems.lastIndex = 0;
    while (stems?.test(text)) stems.lastIndex = this.visit(text, stems.lastIndex - 1, found);
    for (const needle of this.needles) {
      for (let at = 0; (at = text.indexOf(needle, at)) >= 0;) at = this.visit(text, at, found);
    }
    return found;
  }

  /** Notes the word around the offset if it is one of ours, and gives its end. */
  private visit(text: string, offset: number, found: number[]): number {
    let start = offset;
    while (start > 0 && isWordCharacter(text.charCodeAt(start - 1))) start--;
    const end = afterWord(text, offset);
    if (this.words.has(text.slice(start, end))) found.push(start);
    return Math.max(end, offset + 1);
  }
}

/** The places where a backslash continues a word on the next line. No search sees such a word whole, so each counts. */
export function splitNamesIn(text: string): number[] {
  const found: number[] = [];
  for (let at = text.indexOf("\\"); at >= 0; at = text.indexOf("\\", at + 1)) {
    const resumed = isWordCharacter(text.charCodeAt(at - 1)) ? afterContinuation(text, at) : at;
    if (isWordCharacter(text.charCodeAt(resumed))) found.push(at - 1);
  }
  return found;
}

function needleOf(word: string): string {
  const lastStart = Math.max(0, word.length - NEEDLE_LENGTH);
  const starts = Array.from(CAPITALS_FROM_THE_RAREST, (capital) => word.indexOf(capital));
  const start = starts.find((at) => at >= 0 && at <= lastStart) ?? lastStart;
  return word.slice(start, start + NEEDLE_LENGTH);
}
