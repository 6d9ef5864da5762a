import { ensure } from "../../core/collections";
import type { ReadFact } from "./language";

/** The facts that some configurations read alike. */
export interface Variant {
  readonly configurations: readonly string[];
  readonly facts: readonly ReadFact[];
}

interface Merged {
  readonly read: ReadFact;
  readonly configurations: string[];
  /** The facts that only later variants have, and that follow this one there. */
  readonly followers: Merged[];
}

/** One list in which a fact that several variants have stands once, marked where not all configurations have it. */
export function mergeVariants(variants: readonly Variant[], all: readonly string[]): readonly ReadFact[] {
  const filled = variants.filter(({ facts }) => facts.length > 0);
  const mark = (read: ReadFact, names: readonly string[]): ReadFact =>
    names.length === all.length ? read : { ...read, only: all.filter((name) => names.includes(name)) };
  if (filled.length < 2)
    return filled.flatMap(({ facts, configurations }) => facts.map((read) => mark(read, configurations)));

  const top: Merged[] = [];
  const byContent = new Map<string, Merged[]>();
  for (const { facts, configurations } of filled) {
    const repeats = new Map<Merged[], number>();
    let list = top;
    for (const read of facts) {
      const twins = ensure(
        byContent,
        `${read.topic.name} ${read.key} ${JSON.stringify([read.fact, read.flow])}`,
        () => [],
      );
      const repeat = repeats.get(twins) ?? 0;
      repeats.set(twins, repeat + 1);
      const known = twins[repeat];
      if (known) {
        known.configurations.push(...configurations);
        list = known.followers;
      } else {
        list.push((twins[repeat] = { read, configurations: [...configurations], followers: [] }));
      }
    }
  }
  const flatten = (list: readonly Merged[]): ReadFact[] =>
    list.flatMap(({ read, configurations, followers }) => [mark(read, configurations), ...flatten(followers)]);
  return flatten(top);
}
