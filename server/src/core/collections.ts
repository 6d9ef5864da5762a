export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) ensure(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** The map's value for the key, made on first use. */
export function ensure<K, V>(
  map: Pick<Map<K, V>, "get" | "has"> & { set(key: K, value: V): unknown },
  key: K,
  make: () => NoInfer<V>,
): V {
  const found = map.get(key);
  if (found !== undefined || map.has(key)) return found as V;
  const made = make();
  map.set(key, made);
  return made;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  const firsts = new Map<unknown, T>();
  for (const item of items) ensure(firsts, keyOf(item), () => item);
  return [...firsts.values()];
}

/** How many items at the start of a sorted list pass the test, by binary search. */
export function countLeading<T>(sorted: readonly T[], isBefore: (item: T) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(sorted[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Where `value` is, or would be inserted, in a sorted list. */
export function firstNotBefore<T extends string | number>(sorted: readonly T[], value: T): number {
  return countLeading(sorted, (item) => item < value);
}

/** For plain data, where Node's general comparison takes ten times as long. */
export function isSameData(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (Array.isArray(a) && Array.isArray(b)) {
    for (let at = 0; at < a.length; at++) if (!isSameData(a[at], b[at])) return false;
    return a.length === b.length;
  }
  for (const key in a) if (!isSameData(a[key as keyof object], b[key as keyof object])) return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}
