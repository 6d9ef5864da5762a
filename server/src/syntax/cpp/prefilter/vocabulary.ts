import { ensure, firstNotBefore, unique } from "../../../core/collections";
import { afterWord } from "../lex/characters";
import type { SourceFile } from "../preprocess/source-file";
import { WordSearch } from "./word-search";

/** Spelled like a macro, but where only an enumerator stands: `Mode::REGISTER`, `{ REGISTER, VERIFY }`. */
const ENUMERATOR = /(?<=::)[A-Z_]+\b(?!\s*\()|(?<=\{\s*)[A-Z_]+\s*,|(?<=,\s*)[A-Z_]+\s*\}/y;
const NO_WORDS: ReadonlySet<string> = new Set();

/** A set of identifiers, with the means to find them in text cheaply. */
export class Vocabulary {
  private readonly finder: WordSearch;
  private readonly offsets = new WeakMap<SourceFile, readonly number[]>();
  private spelledOut: string | undefined;

  /** It also has the words of `base`. Those of `inMacrosOnly` count in no file's code. */
  constructor(
    readonly added: ReadonlySet<string>,
    private readonly base?: Vocabulary,
    private readonly inMacrosOnly = NO_WORDS,
  ) {
    this.finder = new WordSearch(added);
  }

  has(word: string): boolean {
    return this.added.has(word) || (this.base?.has(word) ?? false);
  }

  /** Whether the text is part of one of its words. */
  hasOneWith(part: string): boolean {
    this.spelledOut ??= ` ${[...this.added].join(" ")}`;
    return this.spelledOut.includes(part) || (this.base?.hasOneWith(part) ?? false);
  }

  /** Anywhere, even in a comment. */
  occursIn(text: string, times = 1): boolean {
    return this.finder.offsetsIn(text, times).length >= times || (this.base?.occursIn(text, times) ?? false);
  }

  /** Where its words stand in the file's code: not in comments, strings or directives. */
  offsetsIn(file: SourceFile): readonly number[] {
    if (file.searched?.by !== this) file.searched = { by: this, offsets: this.offsets.get(file) ?? this.search(file) };
    return file.searched.offsets;
  }

  /** The macros of these files that lead to one of its words, however indirectly, and are not yet among them. */
  leadingMacrosIn(files: Iterable<SourceFile>): Set<string> {
    const users = new Map<string, string[]>();
    const pasters: { prefix: string; user: string }[] = [];
    const leading = new Set<string>();
    for (const { text, directives } of files) {
      for (const { macro, name, rest, end } of directives) {
        if (!macro || this.has(name) || !/^\w+$/.test(name)) continue;
        const body = text.slice(rest, end);
        const words = body.match(/[A-Za-z_]\w*/g) ?? [];
        const prefixes = (body.includes("##") && body.match(/\b\w{6,}(?=\s*##)/g)) || [];
        if (words.some((word) => this.has(word)) || prefixes.some((prefix) => this.hasOneWith(` ${prefix}`))) {
          leading.add(name);
          continue;
        }
        for (const word of words) ensure(users, word, () => []).push(name);
        for (const prefix of prefixes) pasters.push({ prefix, user: name });
      }
    }
    // A set's iteration takes in what is added on the way.
    for (const word of leading) {
      for (const user of users.get(word) ?? []) leading.add(user);
      for (const { prefix, user } of pasters) if (word.startsWith(prefix)) leading.add(user);
    }
    return leading;
  }

  private search(file: SourceFile): readonly number[] {
    const { text } = file;
    const counting = this.finder.offsetsIn(text).filter((at) => {
      ENUMERATOR.lastIndex = at;
      return !ENUMERATOR.test(text) && !this.inMacrosOnly.has(text.slice(at, afterWord(text, at)));
    });
    const offsets = [...file.inCode(unique(counting).sort(ascending)), ...(this.base?.offsetsIn(file) ?? [])].sort(
      ascending,
    );
    this.offsets.set(file, offsets);
    return offsets;
  }
}

function ascending(a: number, b: number): number {
  return a - b;
}

/** Whether one of the sorted offsets lies from `start` up to `end`. */
export function anyBetween(offsets: readonly number[], start: number, end: number): boolean {
  return (offsets[firstNotBefore(offsets, start)] ?? end) < end;
}
