import { ensure, groupBy, isSameData } from "../../../core/collections";
import type { ReadFact } from "../language";

interface Merged {
  readonly read: ReadFact;
  /** The latest variant that has it. */
  variant: number;
  configurations: readonly string[];
  /** The facts that only later variants have, and that follow this one there. */
  readonly followers: Merged[];
}

/** One list in which a fact that several configurations have stands once, marked where not all have it. */
export function mergeConfigurations(
  readings: readonly { readonly name: string; readonly facts: readonly ReadFact[] }[],
): readonly ReadFact[] {
  const all = readings.map(({ name }) => name);
  const filled = [...groupBy(readings, ({ facts }) => facts)]
    .filter(([facts]) => facts.length > 0)
    .map(([facts, alike]) => ({ facts, configurations: alike.map(({ name }) => name) }));
  const mark = (read: ReadFact, names: readonly string[]): ReadFact => {
    if (names.length === all.length) return read;
    const { topic, key, fact, flow } = read;
    return { topic, key, fact, flow, only: names };
  };
  const joined = new Map<readonly string[], Map<readonly string[], readonly string[]>>();
  const union = (ours: readonly string[], theirs: readonly string[]) =>
    ensure(
      ensure(joined, ours, () => new Map()),
      theirs,
      () => all.filter((name) => ours.includes(name) || theirs.includes(name)),
    );
  if (filled.length < 2)
    return filled.flatMap(({ facts, configurations }) => facts.map((read) => mark(read, configurations)));

  const top: Merged[] = [];
  const byPlace = new Map<number, Map<string, Merged[]>>();
  for (const [variant, { facts, configurations }] of filled.entries()) {
    let list = top;
    for (const read of facts) {
      const neighbours = ensure(
        ensure(byPlace, read.fact.span.start, () => new Map()),
        read.key,
        () => [],
      );
      const known = neighbours.find((each) => each.variant < variant && isSameFact(each.read, read));
      if (known) {
        known.variant = variant;
        known.configurations = union(known.configurations, configurations);
        list = known.followers;
      } else {
        const added = { read, variant, configurations, followers: [] };
        neighbours.push(added);
        list.push(added);
      }
    }
  }
  const merged: ReadFact[] = [];
  const add = ({ read, configurations, followers }: Merged) => {
    merged.push(mark(read, configurations));
    followers.forEach(add);
  };
  top.forEach(add);
  return merged;
}

function isSameFact(a: ReadFact, b: ReadFact): boolean {
  return a === b || (a.topic === b.topic && isSameData(a.fact, b.fact) && isSameData(a.flow, b.flow));
}
