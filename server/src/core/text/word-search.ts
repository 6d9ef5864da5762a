/** A word of this length or more has three of its characters in a row at some multiple of `STEP`. */
export const SHORTEST = 6;
const STEP = SHORTEST - 2;
const SLOTS = 1 << 14;
/** Up to this many words, one `indexOf` each is faster. */
const FEW_WORDS = 3;

interface Candidate {
  readonly word: string;
  /** Where in the word the three characters stand. */
  readonly offset: number;
  readonly next: Candidate | undefined;
}

/**
 * Finds many words in one pass. It looks at three characters in every four, and compares a word with the text only where
 * those three are in the word. A regular expression of the same words takes twice as long, and has to be compiled.
 */
export class WordSearch {
  private readonly searchedAlone: readonly string[];
  /** For three characters, the position in `candidates` of the words that have them. 0 stands for none. */
  private readonly slots: Uint16Array | undefined;
  private readonly candidates: (Candidate | undefined)[] = [undefined];

  constructor(words: Iterable<string>) {
    const all = [...new Set(words)].filter((word) => word !== "");
    const long = all.filter(({ length }) => length >= SHORTEST);
    const slots = (this.slots = long.length > FEW_WORDS ? new Uint16Array(SLOTS) : undefined);
    this.searchedAlone = slots ? all.filter(({ length }) => length < SHORTEST) : all;
    if (!slots) return;
    for (const word of long) {
      // Words differ most at their ends, as `register_fake` and `register_vmap` do.
      for (let offset = word.length - SHORTEST; offset <= word.length - 3; offset++) {
        const position = (slots[slotAt(word, offset)] ||= this.candidates.push(undefined) - 1);
        this.candidates[position] = { word, offset, next: this.candidates[position] };
      }
    }
  }

  /** Visits every occurrence, also inside a longer word. Those of one word come in order. */
  search(text: string, visit: (word: string, start: number) => void): void {
    for (const word of this.searchedAlone)
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) visit(word, at);
    const { slots, candidates } = this;
    if (!slots) return;
    for (let at = 0, last = text.length - 3; at <= last; at += STEP) {
      const position = slots[slotAt(text, at)];
      if (!position) continue;
      for (let each = candidates[position]; each; each = each.next) {
        const { word, offset } = each;
        const start = at - offset;
        if (start >= 0 && text.charCodeAt(start) === word.charCodeAt(0) && text.startsWith(word, start))
          visit(word, start);
      }
    }
  }
}

function slotAt(text: string, at: number): number {
  return ((text.charCodeAt(at) << 9) ^ (text.charCodeAt(at + 1) << 5) ^ text.charCodeAt(at + 2)) & (SLOTS - 1);
}
