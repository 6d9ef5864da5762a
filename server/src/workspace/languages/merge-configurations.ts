import { ensure, groupBy, isSameData } from "../../core/collections";
import type { ReadFact } from "./language";

interface Merged {
  readonly read: ReadFact;
  /** The latest variant that has it. */
  variant: number;
  readonly configurations: string[];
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
  const mark = (read: ReadFact, names: readonly string[]): ReadFact =>
    names.length === all.length
      ? read
      : {
          topic: read.topic,
          key: read.key,
          fact: read.fact,
          flow: read.flow,
          only: all.filter((name) => names.includes(name)),
        };
  if (filled.length < 2)
    return filled.flatMap(({ facts, configurations }) => facts.map((read) => mark(read, configurations)));

  const top: Merged[] = [];
  const byPlace = new Map<string, Merged[]>();
  for (const [variant, { facts, configurations }] of filled.entries()) {
    let list = top;
    for (const read of facts) {
      const neighbours = ensure(byPlace, `${read.fact.span.start} ${read.key}`, () => []);
      const known = neighbours.find((each) => each.variant < variant && isSameFact(each.read, read));
      if (known) {
        known.variant = variant;
        known.configurations.push(...configurations);
        list = known.followers;
      } else {
        const added = { read, variant, configurations: [...configurations], followers: [] };
        neighbours.push(added);
        list.push(added);
      }
    }
  }
  const flatten = (list: readonly Merged[]): ReadFact[] =>
    list.flatMap(({ read, configurations, followers }) => [mark(read, configurations), ...flatten(followers)]);
  return flatten(top);
}

function isSameFact(a: ReadFact, b: ReadFact): boolean {
  return a === b || (a.topic === b.topic && isSameData(a.fact, b.fact) && isSameData(a.flow, b.flow));
}
