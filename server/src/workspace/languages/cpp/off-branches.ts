import type { Preprocessed } from "../../../syntax/cpp/preprocess/preprocessor";
import type { Segment } from "../../../syntax/cpp/preprocess/segment";
import type { ReadFact } from "../language";
import type { UnitReader, Variant } from "./unit-reader";

/**
 * The facts in the branches that no configuration turns on, only because nothing decides their macro: `#ifdef USE_FOO`.
 * The file is read once more with those branches taken. `variants` are its readings in the compilation's configurations.
 */
export function readOffBranches(reader: UnitReader, variants: readonly Variant[]): ReadFact[] {
  const seen = new Set(variants.flatMap(({ preprocessed }) => ownSegmentsOf(preprocessed).map(({ start }) => start)));
  const off: ReadFact[] = [];
  for (const { preprocessed } of variants) {
    const { main, offBranches, macros } = preprocessed;
    // A branch that is off may hold an `#if GOOGLE_CUDA`, whose code only a later configuration reaches.
    const unseen = main.directives.filter(({ end }, at) => main.directives[at + 1]?.followsCode && !seen.has(end));
    if (!unseen.some(({ end: at }) => offBranches.some(({ start, end }) => start <= at && at < end))) continue;
    const widened = reader.read(macros.environment, true);
    const fresh = ownSegmentsOf(widened.preprocessed).filter(({ start }) => !seen.has(start));
    for (const { topic, key, fact, flow } of widened.facts) {
      const { file, start: at } = fact.span;
      const isNew = file === main.path && fresh.some(({ start, end }) => start <= at && at < end);
      if (!isNew || flow.off === undefined) continue;
      const mixesBranches = main.directives.some(({ start }) => at < start && start < fact.span.end);
      off.push({ topic, key, fact, flow: mixesBranches ? { ...flow, mixesBranches } : flow, only: [] });
    }
    for (const { start } of fresh) seen.add(start);
  }
  return off;
}

function ownSegmentsOf({ inclusions }: Preprocessed): readonly Segment[] {
  return inclusions[0]?.segments ?? [];
}
