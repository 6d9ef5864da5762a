import { ensure, isSameData } from "../../core/collections";
import type { TextMatch, TextQuery } from "../../core/files";
import type { SourceList } from "./source-list";

interface Results {
  readonly byFile: Map<string, readonly TextMatch[]>;
  all: readonly TextMatch[] | undefined;
}

/** Searches all files once for each query, and after that only those that change. */
export class TextSearch {
  private readonly results = new Map<TextQuery, Results>();

  constructor(
    private readonly list: Pick<SourceList, "sources" | "beside">,
    private readonly textOf: (file: string) => string | undefined,
  ) {}

  matches(query: TextQuery): readonly TextMatch[] {
    const results = ensure(this.results, query, () => {
      const files = [...this.list.sources, ...this.list.beside].filter(query.isWanted);
      return { byFile: new Map(files.map((file) => [file, this.matchesIn(file, query)])), all: undefined };
    });
    return (results.all ??= [...results.byFile.keys()].sort().flatMap((file) => results.byFile.get(file) ?? []));
  }

  /** Gives the `searchKey` of each query whose matches have changed. */
  update(changed: readonly string[]): string[] {
    const outdated: string[] = [];
    for (const [query, results] of this.results) {
      for (const file of changed.filter(query.isWanted)) {
        const isListed = this.list.sources.has(file) || this.list.beside.includes(file);
        const now = isListed ? this.matchesIn(file, query) : [];
        if (isSameData(now, results.byFile.get(file) ?? [])) continue;
        results.byFile.set(file, now);
        results.all = undefined;
        outdated.push(searchKey(query));
      }
    }
    return outdated;
  }

  private matchesIn(file: string, { pattern }: TextQuery): TextMatch[] {
    // A copy, since a part of a string keeps the whole alive.
    return Array.from((this.textOf(file) ?? "").matchAll(pattern), (match) => ({
      file,
      groups: structuredClone(match.slice(1).map((group) => group ?? "")),
    }));
  }
}

/** Stands for the query in the record of what a reading looked at. */
export function searchKey({ pattern }: TextQuery): string {
  return `search:${pattern.source}`;
}
