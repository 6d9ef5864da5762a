import { preludeOf } from "../../syntax/cpp/environment";
import { isCpp, isHeader } from "../../syntax/cpp/file-names";
import type { CppReader } from "../../syntax/cpp/reader";
import type { FindInclude, SourceFile } from "../../syntax/cpp/source-file";
import type { Lexicon } from "../../syntax/cpp/unit";
import { Vocabulary } from "../../syntax/cpp/vocabulary";
import type { Files } from "../files";
import { baseName } from "../paths";
import type { Headers } from "./cpp-headers";

/** A directive up to the end of the path in it. A `#define` may hold one too. */
const NAMED_FILE = /#[^"<\n#]*["<][^">\n#]*/y;

/** What searching all headers gave. */
export type KnownWords = Readonly<Record<"words" | "leading" | "registering", Set<string>>>;

/**
 * The words that mark a file as worth reading: the readers' own, and the headers' macros that lead to one.
 * They only ever grow: a word too many makes more text be read, and never less.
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
  /** The names of the headers that register by themselves, in whichever file includes them. */
  private readonly registering: Set<string>;
  /** Headers that are included from the files to read, and are not among them. */
  private readonly outside = new Set<string>();

  /** `finderFor` is given where includes may lead out of the files to read. */
  constructor(
    readers: readonly CppReader[],
    private readonly files: Files,
    private readonly headers: Headers,
    private readonly finderFor: ((file: string) => FindInclude) | undefined,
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
    this.registering = known?.registering ?? new Set();
    if (known) return;
    this.followIncludes(this.cppFiles());
    this.growFrom(this.allHeaders());
  }

  known(): KnownWords {
    return { words: new Set(this.shared.added), leading: this.leading, registering: this.registering };
  }

  /** Headers have all been searched already, so those with no word need no second reading. */
  rulesOut(file: string): boolean {
    return isHeader(file) && !this.leading.has(file);
  }

  /** What most files fail: whether the text has a word, or may include a header that registers. */
  mayMatterIn(text: string): boolean {
    return this.own.occursIn(text) || this.includesRegistrations(text);
  }

  lexiconOf(main: SourceFile): Lexicon {
    const { shared, own } = this;
    const macros = own.leadingMacrosIn([main]);
    return {
      shared,
      own: macros.size > 0 ? new Vocabulary(macros, own) : own,
      hasUnlistedMacros: (file) => file !== main && file.derived(this.hasUnlistedMacros),
    };
  }

  private readonly hasUnlistedMacros = (header: SourceFile): boolean =>
    (this.leading.has(header.path) || !this.files.list.sources.has(header.path)) &&
    this.own.leadingMacrosIn([header]).size > 0;

  /** Whether a header has a registration in its own code, and not only in macros. */
  readonly registers = (file: string): boolean => {
    const header = this.leading.has(file) ? this.headers.load(file) : undefined;
    return header !== undefined && this.shared.offsetsIn(header).length > 0;
  };

  includesRegistrations(text: string): boolean {
    if (this.registering.size === 0) return false;
    for (let at = text.indexOf("#"); at >= 0; at = text.indexOf("#", at + 1)) {
      NAMED_FILE.lastIndex = at;
      if (!NAMED_FILE.test(text)) continue;
      const end = NAMED_FILE.lastIndex;
      for (const name of this.registering) {
        if (text.endsWith(name, end) && /["</\\]/.test(text.charAt(end - name.length - 1))) return true;
      }
    }
    return false;
  }

  /** Takes in changed files, and gives the files that hold a word which is new. */
  update(changed: readonly string[]): string[] {
    const [before, registering] = [this.shared, this.registering.size];
    const known = changed.filter((file) => this.files.list.sources.has(file) || this.outside.has(file));
    this.growFrom([...known.filter(isHeader), ...this.followIncludes(known.filter(isCpp))]);
    if (this.shared === before && this.registering.size === registering) return [];
    this.growFrom(this.allHeaders());
    const added = this.vocabularyOf([...this.shared.added].filter((word) => !before.has(word)));
    return [...this.cppFiles(), ...this.outside].filter((file) => {
      const text = this.files.textIfSmall(file) ?? "";
      return added.occursIn(text) || this.includesRegistrations(text);
    });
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
    for (const file of candidates.filter(this.registers)) this.registering.add(baseName(file));
  }

  private vocabularyOf(...lists: Iterable<string>[]): Vocabulary {
    return new Vocabulary(new Set(lists.flatMap((words) => [...words])), undefined, this.macroWords);
  }

  /** Every `#include` counts, under any `#if`. Gives the headers that are newly reached. */
  private followIncludes(starts: readonly string[]): string[] {
    const reached: string[] = [];
    for (const start of this.finderFor ? starts : []) {
      const find = this.finderFor?.(start);
      const pending: SourceFile[] = [this.headers.scan(start, this.files.textIfSmall(start) ?? "")];
      for (const includer of pending) {
        for (const { keyword, name } of includer.directives) {
          const included = keyword === "include" ? find?.(name, includer) : undefined;
          if (!included || this.outside.has(included.path) || this.files.list.sources.has(included.path)) continue;
          this.outside.add(included.path);
          reached.push(included.path);
          pending.push(included);
        }
      }
    }
    return reached;
  }

  private cppFiles(): string[] {
    return [...this.files.list.sources].filter(isCpp);
  }

  private allHeaders(): string[] {
    return [...[...this.files.list.sources].filter(isHeader), ...this.outside];
  }
}
