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
  const mostEdits = Math.min(3, Math.ceil(typed.length / 3));
  return (candidate) => {
    if (Math.abs(candidate.length - word.length) > mostEdits || candidate === word) return Infinity;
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
