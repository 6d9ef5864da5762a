import { preludeOf } from "../../../../syntax/cpp/preprocess/environment";
import { isCpp, isHeader, isSource } from "../../../../syntax/cpp/file-names";
import { filesNamedIn } from "../../../../syntax/cpp/prefilter/named-files";
import type { CppReader } from "../../../../syntax/cpp/reader";
import type { SourceFile } from "../../../../syntax/cpp/preprocess/source-file";
import type { Lexicon } from "../../../../syntax/cpp/parse/unit";
import { Vocabulary } from "../../../../syntax/cpp/prefilter/vocabulary";
import type { Files } from "../../../files/files";
import type { Headers } from "../headers";
import { OutsideHeaders } from "./outside-headers";
import { RegisteringHeaders } from "./registering-headers";
import type { FileChange } from "../../language";

/** What searching all headers gave. */
export type KnownWords = Readonly<Record<"words" | "leading" | "registering" | "outside", Set<string>>>;

interface IncludeSearch {
  readonly searchedFrom: (file: string) => readonly string[];
  /** Many files may include headers that are not sources, so all are followed at the start and none is read twice. */
  leadsOut(): boolean;
}

/**
 * The words that mark a file as worth reading: the readers' own, and the headers' macros that lead to one.
 * They only ever grow, since finding them afresh at each keystroke in a header would be slow. A word too many makes more
 * text be read, which shows only if that text passes a limit. Then it is time for `withoutLeftovers`.
 */
export class Words {
  private shared: Vocabulary;
  /** With the readers' `localWords`. */
  own: Vocabulary;
  /** The built-in macros, some of which lead to a registration too. */
  readonly prelude: SourceFile;
  private readonly localWords: readonly string[];
  private readonly macroWords: ReadonlySet<string>;
  private readonly leading: Set<string>;
  readonly registering: RegisteringHeaders;
  readonly outside: OutsideHeaders;
  private mayHaveLeftovers = false;

  constructor(
    private readonly readers: readonly CppReader[],
    private readonly files: Files,
    private readonly headers: Headers,
    private readonly includes: IncludeSearch,
    known?: KnownWords,
  ) {
    this.prelude = preludeOf(readers);
    this.localWords = readers.flatMap((reader) => reader.localWords ?? []);
    this.macroWords = new Set(readers.flatMap((reader) => reader.macroWords ?? []));
    const basic = this.vocabularyOf(
      readers.flatMap((reader) => reader.words),
      this.macroWords,
    );
    this.shared = this.vocabularyOf(basic.added, known?.words ?? basic.leadingMacrosIn([this.prelude]));
    this.own = this.vocabularyOf(this.shared.added, this.localWords);
    this.leading = known?.leading ?? new Set();
    const { searchedFrom } = includes;
    this.registering = new RegisteringHeaders(headers, searchedFrom, known?.registering);
    this.outside = new OutsideHeaders(files, headers, searchedFrom, known?.outside);
    if (known) return;
    const headerLeadsOut = (file: string) => isHeader(file) && this.outside.hasNewAmong(headers.namedIn(file), file);
    this.outside.follow(includes.leadsOut() ? this.cppFiles() : this.cppFiles().filter(headerLeadsOut));
    this.growFrom(this.allHeaders());
  }

  known(): KnownWords {
    const { shared, leading, registering, outside } = this;
    return { words: new Set(shared.added), leading, registering: registering.known, outside: outside.known };
  }

  /** Headers have all been searched already, so those with no word need no second reading. */
  rulesOut(file: string): boolean {
    return isHeader(file) && !this.leading.has(file);
  }

  lexiconOf(main: SourceFile): Lexicon {
    const { shared, own } = this;
    const macros = own.leadingMacrosIn([main]);
    return {
      shared,
      own: macros.size > 0 ? new Vocabulary(macros, own) : own,
      listDepth: 1,
      hasUnlistedMacros: (file) => file !== main && file.derived(this.hasUnlistedMacros),
    };
  }

  /** With the leading macros of source files that the unit includes. Undefined where they have none. */
  widened(lexicon: Lexicon, sources: readonly SourceFile[]): Lexicon | undefined {
    const macros = lexicon.own.leadingMacrosIn(sources);
    return macros.size > 0 ? { ...lexicon, own: new Vocabulary(macros, lexicon.own), listDepth: Infinity } : undefined;
  }

  private readonly hasUnlistedMacros = (header: SourceFile): boolean =>
    (this.leading.has(header.path) || !this.files.list.sources.has(header.path)) &&
    this.own.leadingMacrosIn([header]).size > 0;

  /** Whether it is a source file that is read by itself. Any other counts as a header. */
  readonly isUnit = (file: string): boolean => isSource(file) && this.files.list.sources.has(file);

  /** Whether a header has a registration in its own code, and not only in macros. */
  readonly registers = (file: string): boolean => {
    const header = this.leading.has(file) ? this.headers.load(file) : undefined;
    return header !== undefined && this.shared.offsetsIn(header).length > 0;
  };

  /** Takes in changed files, and gives the files that hold a new word or may newly include a registration. */
  update(changes: readonly FileChange[]): string[] {
    const { shared: before, registering } = this;
    const { size } = registering.known;
    const changed = changes.map(({ file }) => file);
    // A header that is no source may be included by a file that was dropped, and so recorded nothing.
    const headers = changed.filter((file) => !this.isUnit(file) && (isCpp(file) || this.outside.known.has(file)));
    const sources = changed.filter(this.isUnit);
    this.growFrom([...headers, ...this.outside.follow([...headers, ...sources])]);
    this.mayHaveLeftovers ||= this.mayEndOne(changes);
    const redirects = changes.some(({ file, kind }) => kind !== "edited" && registering.sharesNameWith(file));
    if (this.shared === before && registering.known.size === size && !redirects) return [];
    this.growFrom(this.allHeaders());
    const added = this.vocabularyOf([...this.shared.added].filter((word) => !before.has(word)));
    return [...this.cppFiles(), ...this.outside.known].filter((file) => {
      const text = this.files.textIfSmall(file) ?? "";
      return added.occursIn(text) || registering.hasOneAmong(filesNamedIn(text), file);
    });
  }

  /** The words of a cold run, where those are fewer. */
  withoutLeftovers(): Words | undefined {
    if (!this.mayHaveLeftovers) return undefined;
    const fresh = new Words(this.readers, this.files, this.headers, { ...this.includes, leadsOut: () => true });
    const [kept, found] = [this.reasonsToRead(), fresh.reasonsToRead()];
    // Only `update` may add any, since it names the files that must then be read.
    if ([...found].some((reason) => !kept.has(reason))) return undefined;
    this.mayHaveLeftovers = false;
    return found.size < kept.size ? fresh : undefined;
  }

  private reasonsToRead(): Set<string> {
    const registering = [...this.registering.known].map((file) => `#include ${file}`);
    return new Set([...this.shared.added, ...this.leading, ...registering]);
  }

  /** A header that is no source counts only while something includes it, and any C++ file may have been the last to. */
  private mayEndOne(changes: readonly FileChange[]): boolean {
    const counts = (header: string) => this.leading.has(header) || this.registering.known.has(header);
    if (changes.some(({ file }) => counts(file))) return true;
    const includers = changes.filter(({ file }) => isCpp(file) || this.outside.known.has(file));
    if (includers.some(({ kind }) => kind !== "edited")) return true;
    return includers.length > 0 && [...this.outside.known].some(counts);
  }

  private growFrom(candidates: readonly string[]): void {
    let rest = candidates;
    for (let sought = this.own; ;) {
      const size = rest.length;
      rest = rest.filter((file) => !(sought.occursIn(this.headers.textOf(file)) && this.leading.add(file)));
      if (rest.length === size) break;
      const macros = this.shared.leadingMacrosIn([...this.leading].flatMap((file) => this.headers.load(file) ?? []));
      if (macros.size === 0) break;
      this.shared = this.vocabularyOf(this.shared.added, macros);
      this.own = this.vocabularyOf(this.shared.added, this.localWords);
      sought = this.vocabularyOf(macros);
    }
    this.registering.growFrom(candidates, this.registers);
  }

  private vocabularyOf(...lists: Iterable<string>[]): Vocabulary {
    return new Vocabulary(new Set(lists.flatMap((words) => [...words])), undefined, this.macroWords);
  }

  private cppFiles(): string[] {
    return [...this.files.list.sources].filter(isCpp);
  }

  private allHeaders(): string[] {
    return [...[...this.files.list.sources].filter(isHeader), ...this.outside.known];
  }
}
