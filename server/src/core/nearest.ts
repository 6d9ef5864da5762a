import { distance } from "fastest-levenshtein";

/** The candidate that `word` is most likely a typo of. Case costs nothing. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const editsTo = typoDistanceFrom(word);
  let best: string | undefined;
  let bestDistance = Infinity;
  for (const candidate of candidates) {
    const edits = editsTo(candidate);
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

/** The edits from `word` to a candidate: `Infinity` where it can be no typo of that. */
export function typoDistanceFrom(word: string): (candidate: string) => number {
  const typed = word.toLowerCase();
  const letters = lettersOf(word);
  const mostEdits = Math.min(3, Math.ceil(typed.length / 3));
  return (candidate) => {
    if (Math.abs(candidate.length - word.length) > mostEdits || candidate === word) return Infinity;
    // One edit brings at most one letter and takes at most one, which rules out nearly all candidates at once.
    if (bitsIn(lettersOf(candidate) ^ letters) > 2 * mostEdits) return Infinity;
    const edits = editsBetween(typed, candidate.toLowerCase());
    return edits <= mostEdits ? edits : Infinity;
  };
}

/** Swapping two letters is the likeliest slip of all, though it takes two edits. */
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  const sorted = (word: string) => [...word].sort().join("");
  return edits === 2 && sorted(a) === sorted(b) ? 0.9 : edits;
}

/** One bit for each character that occurs, whatever its case. */
function lettersOf(word: string): number {
  let bits = 0;
  for (let at = 0; at < word.length; at++) bits |= 1 << word.charCodeAt(at);
  return bits;
}

function bitsIn(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}
