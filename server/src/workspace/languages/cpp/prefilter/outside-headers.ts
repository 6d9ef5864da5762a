import { isHeader } from "../../../../syntax/cpp/file-names";
import { filesNamedIn, type NamedFile } from "../../../../syntax/cpp/prefilter/named-files";
import type { Files } from "../../../files/files";
import { folderOf } from "../../../files/paths";
import type { Headers } from "../headers";

/** The headers that the files to read include, and that are not among them: vendored, git-ignored, or elsewhere. */
export class OutsideHeaders {
  constructor(
    private readonly files: Files,
    private readonly headers: Headers,
    private readonly searchedFrom: (file: string) => readonly string[],
    readonly known = new Set<string>(),
  ) {}

  /** Whether one of those that a file names is, from its folder or by `-I`, such a header that is not known yet. */
  hasNewAmong(named: readonly NamedFile[], file: string): boolean {
    const folders = [folderOf(file), ...this.searchedFrom(file)];
    let missing: string | undefined;
    return named.some(({ path, first }) => {
      // Most includes of a file start with the same folder, which lies elsewhere.
      if (first !== missing && !this.headers.mayStartIn(folders, first)) missing = first;
      return first !== missing && this.isNew(this.headers.foundIn(folders, path, file));
    });
  }

  /** All that `filesNamedIn` gives counts, under any `#if`. Gives the headers that are newly known, also among the starts. */
  follow(starts: readonly string[]): string[] {
    const reached = starts.filter((start) => this.isNew(start) && this.known.add(start));
    for (const start of starts) {
      const includePaths = this.searchedFrom(start);
      const pending = [start];
      for (const includer of pending) {
        const named = isHeader(includer)
          ? this.headers.namedIn(includer)
          : filesNamedIn(this.files.textIfSmall(includer) ?? "");
        for (const { path } of named) {
          const included = this.headers.locate(path, includer, includePaths);
          if (!this.isNew(included)) continue;
          this.known.add(included);
          reached.push(included);
          pending.push(included);
        }
      }
    }
    return reached;
  }

  private isNew(file: string | undefined): file is string {
    return file !== undefined && !this.files.list.sources.has(file) && !this.known.has(file);
  }
}
