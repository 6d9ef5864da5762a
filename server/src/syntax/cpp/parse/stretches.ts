import { countLeading, groupBy, uniqueBy } from "../../../core/collections";
import type { SourceFile } from "../preprocess/source-file";

export interface Stretch {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

/** Finds the stretch around a place. They must not overlap, but a file that is included twice may repeat its own. */
export class Stretches<T extends Stretch> {
  private readonly byFile = new Map<string, readonly T[]>();

  constructor(all: readonly T[]) {
    for (const [path, own] of groupBy(all, ({ file }) => file.path)) {
      const firsts = uniqueBy(own, ({ start }) => start).sort((a, b) => a.start - b.start);
      this.byFile.set(path, firsts);
    }
  }

  at(file: string, offset: number): T | undefined {
    const own = this.byFile.get(file) ?? [];
    const last = own[countLeading(own, ({ start }) => start <= offset) - 1];
    return last && offset < last.end ? last : undefined;
  }
}
