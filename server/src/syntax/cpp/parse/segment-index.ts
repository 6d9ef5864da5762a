import { countLeading, groupBy, uniqueBy } from "../../../core/collections";
import type { Span } from "../../../core/span";
import type { Segment } from "../preprocess/segment";

/** Finds the segment around a place. Of a file that is included twice, it finds the first. */
export class SegmentIndex {
  private readonly byFile = new Map<string, readonly Segment[]>();

  constructor(segments: readonly Segment[]) {
    for (const [path, own] of groupBy(segments, ({ file }) => file.path)) {
      const firsts = uniqueBy(own, ({ start }) => start).sort((a, b) => a.start - b.start);
      this.byFile.set(path, firsts);
    }
  }

  at({ file, start: offset }: Span): Segment | undefined {
    const own = this.byFile.get(file) ?? [];
    const last = own[countLeading(own, ({ start }) => start <= offset) - 1];
    return last && offset < last.end ? last : undefined;
  }
}
