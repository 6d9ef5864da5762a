import type { ReadFact } from "../language";
import type { UnitReader, Variant } from "./unit-reader";

/**
 * The facts in the branches that no configuration turns on, only because nothing decides their macro: `#ifdef USE_FOO`.
 * The file is read once more with those branches taken. `variants` are its readings in the compilation's configurations.
 */
export function readOffBranches(reader: UnitReader, variants: readonly Variant[]): ReadFact[] {
  const covered = new Set(variants.flatMap(({ preprocessed }) => [...preprocessed.taken]));
  const isUncovered = ({ start }: { start: number }) => !covered.has(start);
  const off: ReadFact[] = [];
  for (const { preprocessed } of variants) {
    if (!preprocessed.offBranches.some(isUncovered)) continue;
    const widened = reader.read(preprocessed.macros.environment, true);
    const uncovered = widened.preprocessed.offBranches.filter(isUncovered);
    for (const { topic, key, fact, flow } of widened.facts) {
      const { file, start: at } = fact.span;
      const isNew = file === preprocessed.main.path && uncovered.some(({ start, end }) => start <= at && at < end);
      if (!isNew || flow.off === undefined) continue;
      const mixesBranches = preprocessed.main.directives.some(({ start }) => at < start && start < fact.span.end);
      off.push({ topic, key, fact, flow: mixesBranches ? { ...flow, mixesBranches } : flow, only: [] });
    }
    for (const { start } of uncovered) covered.add(start);
  }
  return off;
}
