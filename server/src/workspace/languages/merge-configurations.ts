import { ensure } from "../../core/collections";
import type { ReadFact } from "./language";

/** The facts that some configurations read alike. */
export interface Variant {
  readonly configurations: readonly string[];
  readonly facts: readonly ReadFact[];
}

interface Merged {
  readonly read: ReadFact;
  /** The latest variant that has it. */
  variant: number;
  readonly configurations: string[];
  /** The facts that only later variants have, and that follow this one there. */
  readonly followers: Merged[];
}

/** One list in which a fact that several variants have stands once, marked where not all configurations have it. */
export function mergeVariants(variants: readonly Variant[], all: readonly string[]): readonly ReadFact[] {
  const filled = variants.filter(({ facts }) => facts.length > 0);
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
  return a.topic === b.topic && isSameData(a.fact, b.fact) && isSameData(a.flow, b.flow);
}

/** Facts are plain data, and Node's general comparison takes ten times as long. */
function isSameData(a: unknown, b: unknown): boolean {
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
