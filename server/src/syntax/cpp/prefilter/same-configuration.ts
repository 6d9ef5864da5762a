// Most files read the same in several configurations: a kernel with no GPU code, say, with and without CUDA. These are the
// means to show that from a configuration's directives alone, so that its code need not be expanded and read again.
import { countLeading } from "../../../core/collections";
import type { Binding, MacroLookup, MacroTable } from "../preprocess/macro-table";
import type { Segment } from "../preprocess/segment";

/** The moments at which two runs of the preprocessor reach the same segment. */
export type MomentPair = readonly [ours: number, theirs: number];

/** Undefined unless both lists have the same code, under the same conditions. */
export function pairMoments(ours: readonly Segment[], theirs: readonly Segment[]): MomentPair[] | undefined {
  const pairs: MomentPair[] = [];
  for (const [at, segment] of ours.entries()) {
    const partner = theirs[at];
    if (!partner || !isSameSegment(segment, partner)) return undefined;
    pairs.push([segment.moment, partner.moment]);
  }
  return ours.length === theirs.length ? pairs : undefined;
}

function isSameSegment(a: Segment, b: Segment): boolean {
  const isSameCode = a.file === b.file && a.start === b.start && a.end === b.end;
  const isSameInclusion =
    a.inclusion.origin === b.inclusion.origin && a.inclusion.segments.length === b.inclusion.segments.length;
  return (
    isSameCode &&
    isSameInclusion &&
    a.conditions.assumes === b.conditions.assumes &&
    a.conditions.off === b.conditions.off
  );
}

/** A macro table that notes which names were looked up in it, and between which moments. */
export class MacroQuestions implements MacroLookup {
  private readonly asked = new Map<string, { first: number; last: number }>();

  constructor(private readonly macros: MacroTable) {}

  at(name: string, moment: number): Binding | undefined {
    const span = this.asked.get(name);
    if (!span) this.asked.set(name, { first: moment, last: moment });
    else if (moment > span.last) span.last = moment;
    else if (moment < span.first) span.first = moment;
    return this.macros.at(name, moment);
  }

  /** Whether the other table would have given the same answers. */
  agreeWith(other: MacroTable, pairs: readonly MomentPair[]): boolean {
    const inOrder = pairs.toSorted(([a], [b]) => a - b);
    for (const [name, { first, last }] of this.asked) {
      if (!this.macros.isEverBound(name) && !other.isEverBound(name)) continue;
      for (
        let at = countLeading(inOrder, ([ours]) => ours < first), pair;
        (pair = inOrder[at]) && pair[0] <= last;
        at++
      ) {
        const [ours, theirs] = [this.macros.at(name, pair[0]), other.at(name, pair[1])];
        if (ours?.macro !== theirs?.macro || ours?.assumes !== theirs?.assumes) return false;
      }
    }
    return true;
  }
}
