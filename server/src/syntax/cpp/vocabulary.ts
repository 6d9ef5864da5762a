import { ensure, firstNotBefore, unique } from "../../core/collections";
import { isWordCharacter, step } from "./characters";
import type { SourceFile } from "./source-file";

/** Words are searched for by this many first letters: far fewer alternatives than there are words. */
const STEM_LENGTH = 9;

/** A set of identifiers, with the means to find them in text cheaply. */
export class Vocabulary {
  private readonly stems: RegExp;
  private readonly offsets = new WeakMap<SourceFile, readonly number[]>();

  constructor(readonly words: ReadonlySet<string>) {
    const stems = unique([...words].map((word) => word.slice(0, STEM_LENGTH)));
    this.stems = new RegExp(stems.join("|") || "[]", "g");
  }

  /** Anywhere, even in a comment. */
  occursIn(text: string): boolean {
    return this.nextOffset(text, 0) >= 0;
  }

  /** Where its words stand in the file's code: not in comments, strings or directives. */
  offsetsIn(file: SourceFile): readonly number[] {
    return ensure(this.offsets, file, () => this.findInCode(file));
  }

  /** With the macros of these files that lead to one of its words, however indirectly. Itself, if there are none. */
  grownBy(files: Iterable<SourceFile>): Vocabulary {
    const users = new Map<string, string[]>();
    const pasters: [prefix: string, macro: string][] = [];
    for (const { text, directives } of files) {
      for (const { macro, name, rest, end } of directives) {
        if (!macro || !/^\w+$/.test(name)) continue;
        const body = text.slice(rest, end);
        for (const word of body.match(/[A-Za-z_]\w*/g) ?? []) {
          ensure(users, word, () => []).push(name);
        }
        for (const prefix of body.match(/\b\w{6,}(?=\s*##)/g) ?? []) pasters.push([prefix, name]);
      }
    }
    const words = new Set(this.words);
    // A set's iteration takes in what is added on the way.
    for (const word of words) {
      for (const user of users.get(word) ?? []) words.add(user);
      for (const [prefix, user] of pasters) if (word.startsWith(prefix)) words.add(user);
    }
    return words.size === this.words.size ? this : new Vocabulary(words);
  }

  private findInCode({ text, directives }: SourceFile): number[] {
    const found: number[] = [];
    let [cursor, next] = [0, 0];
    for (let at = this.nextOffset(text, 0); at >= 0; at = this.nextOffset(text, Math.max(cursor, at + 1))) {
      for (let passed; (passed = directives[next]) && passed.start <= at; next++) cursor = Math.max(cursor, passed.end);
      while (cursor < at) cursor = step(text, cursor);
      if (cursor === at) found.push(at);
    }
    return found;
  }

  private nextOffset(text: string, from: number): number {
    this.stems.lastIndex = from;
    for (let match; (match = this.stems.exec(text));) {
      let end = match.index;
      while (isWordCharacter(text.charCodeAt(end))) end++;
      const startsWord = !/\w/.test(text.charAt(match.index - 1));
      if (startsWord && this.words.has(text.slice(match.index, end))) return match.index;
      this.stems.lastIndex = Math.max(end, match.index + 1);
    }
    return -1;
  }
}

/** Whether one of the sorted offsets lies from `start` up to `end`. */
export function anyBetween(offsets: readonly number[], start: number, end: number): boolean {
  return (offsets[firstNotBefore(offsets, start)] ?? end) < end;
}
