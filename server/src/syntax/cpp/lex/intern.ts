const SLOTS = 1 << 16;
const recent = new Array<string>(SLOTS).fill("");

/** FNV-1a. */
export function hashOf(text: string, start = 0, end = text.length): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/**
 * A stretch of text as the engine's one string of that content. Comparing such strings is comparing pointers, a map
 * never hashes them again, and they keep no file's text alive.
 */
export function nameAt(text: string, start: number, end: number): string {
  const slot = hashOf(text, start, end) >>> 16;
  const known = recent[slot] ?? "";
  let same = known.length === end - start;
  for (let at = start; same && at < end; at++) same = known.charCodeAt(at - start) === text.charCodeAt(at);
  if (same) return known;

  // Only a property's name is sure to be that string.
  const holder = Object.create(null) as Record<string, true>;
  holder[text.slice(start, end)] = true;
  return (recent[slot] = Object.keys(holder)[0] ?? "");
}
