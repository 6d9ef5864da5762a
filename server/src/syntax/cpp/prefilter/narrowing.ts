import { countLeading } from "../../../core/collections";
import type { Span } from "../../../core/span";
import type { MacroTable } from "../preprocess/macro-table";
import { isSameSegment, type Segment } from "../preprocess/preprocessor";
import type { SegmentSource } from "../parse/segment-source";
import { Stretches } from "../parse/stretches";
import { anyBetween } from "./vocabulary";

/** The segments that matter to a unit in one configuration. */
export interface Selection {
  readonly segments: readonly Segment[];
  readonly macros: MacroTable;
}

/**
 * Where `narrow` is `wide` less some whole declarations, a test of whether a place lies outside those. Most kernel files
 * are that without a GPU, and need no second reading. `source` is the one that `wide` was read from.
 */
export function narrowing(
  wide: Selection,
  narrow: Selection,
  source: SegmentSource,
): ((place: Span) => boolean) | undefined {
  const skipped = new Stretches(source.skipped);
  const matters = (segment: Segment) => {
    const { file, start, end } = segment;
    return (
      end > (skipped.at(file.path, start)?.end ?? -1) ||
      anyBetween(source.interest.wordsIn(segment, "class"), start, end)
    );
  };
  const wanted = narrow.segments.filter(matters);
  const moments: { ours: number; theirs: number }[] = [];
  const dropped: Segment[] = [];
  /** The block around the declarations that are being dropped. */
  let around: number | undefined;
  for (const segment of wide.segments.filter(matters)) {
    const partner = wanted[moments.length];
    if (partner && isSameSegment(segment, partner)) {
      if (around !== undefined && source.blockBefore(segment) !== around) return undefined;
      around = undefined;
      moments.push({ ours: segment.moment, theirs: partner.moment });
    } else {
      around ??= source.blockBefore(segment);
      if (around === undefined) return undefined;
      dropped.push(segment);
    }
  }
  if (moments.length < wanted.length) return undefined;

  const between = (first: number, last: number) =>
    moments.slice(
      countLeading(moments, ({ ours }) => ours < first),
      countLeading(moments, ({ ours }) => ours <= last),
    );
  if (!wide.macros.agreesWith(narrow.macros, between)) return undefined;
  const gaps = new Stretches(dropped);
  // Of a list that is included twice, a place does not tell which time is meant.
  if (wanted.some(({ file, start }) => gaps.at(file.path, start))) return undefined;
  return ({ file, start }) => !gaps.at(file, start);
}
