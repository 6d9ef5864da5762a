// What a file's text gives away before it is split into statements: whether it has a reader's markers, and which names of
// the readers' APIs it spells. One pass over the text finds them all.
import { ensure } from "../../../core/collections";
import { SHORTEST, WordSearch } from "../../../core/text/word-search";
import type { Marker, PythonReader } from "../reader";

const [IMPORT, SYS_PATH] = ["import", "sys.path"];

export class ClueSearch {
  readonly sought: ReadonlySet<string>;
  private readonly words: WordSearch;

  constructor(readonly readers: readonly PythonReader[]) {
    const markers = readers.flatMap(({ markers: { withPackage, methods = [] } }) => [...withPackage, ...methods]);
    const names = readers.flatMap(({ package: name, uses }) =>
      [[name], uses?.roots, uses?.makers, uses?.runners].flatMap((each) => each ?? []),
    );
    // A shorter name would cost each file a pass of its own, so it is searched for only when it is asked for.
    this.sought = new Set([
      IMPORT,
      SYS_PATH,
      ...markers.map(textOf),
      ...names.filter(({ length }) => length >= SHORTEST),
    ]);
    this.words = new WordSearch(this.sought);
  }

  in(text: string): Clues {
    const found = new Map<string, number[]>();
    this.words.search(text, (word, start) => ensure(found, word, () => []).push(start));
    return new Clues(text, found, this);
  }
}

export class Clues {
  constructor(
    private readonly text: string,
    private readonly found: ReadonlyMap<string, readonly number[]>,
    private readonly search: ClueSearch,
  ) {}

  get importOffsets(): readonly number[] {
    return this.found.get(IMPORT) ?? [];
  }

  get changesSysPath(): boolean {
    return this.has(SYS_PATH);
  }

  /** Whether it has a marker, without asking for the package's name, which one function of a file need not have. */
  get hasMarker(): boolean {
    return this.search.readers.some(({ markers }) => this.hasOneOf(markers.withPackage));
  }

  usesApi(): boolean {
    return this.search.readers.some(
      ({ package: name, markers: { withPackage, methods = [] } }) =>
        this.hasOneOf(methods) || (this.hasOneOf(withPackage) && this.has(name)),
    );
  }

  /** The `makers` that it has, of the readers whose package it names. */
  makers(): string[] {
    return this.search.readers.flatMap(({ package: name, uses }) =>
      uses?.makers && this.has(name) ? uses.makers.filter((maker) => this.has(maker)) : [],
    );
  }

  has(name: string): boolean {
    return this.search.sought.has(name) ? this.found.has(name) : this.text.includes(name);
  }

  private hasOneOf(markers: readonly Marker[]): boolean {
    return markers.some((marker) => {
      if (typeof marker === "string") return this.has(marker);
      const { text, where } = marker;
      return (this.found.get(text) ?? []).some((start) => ((where.lastIndex = start), where.test(this.text)));
    });
  }
}

function textOf(marker: Marker): string {
  return typeof marker === "string" ? marker : marker.text;
}
