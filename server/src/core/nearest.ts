import { distance } from "fastest-levenshtein";

/** The candidate that `word` is most likely a typo of. Case costs nothing. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.ceil(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const edits = editsBetween(typed, candidate.toLowerCase());
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

/** Swapping two letters is the likeliest slip of all, though it takes two edits. */
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  const letters = (word: string) => [...word].sort().join("");
  return edits === 2 && letters(a) === letters(b) ? 0.9 : edits;
}
