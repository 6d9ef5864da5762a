import { firstNotBefore, unique } from "../../../core/collections";
import { afterWord, withoutContinuations } from "../lex/characters";
import { wordsIn, type Macro } from "../preprocess/macro";
import type { Segment } from "../preprocess/segment";
import type { SourceFile } from "../preprocess/source-file";
import type { Growth, MacroGraph, Paster } from "./macro-graph";
import { NameSearch, splitNamesIn } from "./name-search";
import { isMadeOf } from "./pastes";

/** `Mode::NAME` or `{ NAME, OTHER }`. No arguments can come to follow the name there, so a function-like macro stays as it is. */
const ENUMERATOR = /(?<=::)\w+\s*[),;]|(?<=\{\s*)\w+\s*,|(?<=,\s*)\w+\s*\}/y;

/**
 * The triggers, and the macros that may expand to one. If a header defines `MY_KERNEL` as `REGISTER_KERNEL_BUILDER(…)`,
 * then `MY_KERNEL` is such a name too. Code that has none of these names expands to no trigger, so it need not be expanded.
 */
export class RegisteringNames {
  /** For each name: true where any use of it may give a trigger, false where only a use with the right arguments may. */
  private readonly names = new Map<string, boolean>();
  /** Those that lead to a trigger with no pasting on the way. */
  private readonly direct: Set<string>;
  private search: NameSearch | undefined;
  private offsets = new WeakMap<SourceFile, readonly number[]>();

  /** It has the names of `base` too, whose graph is the one below `graph`. */
  constructor(
    private readonly graph: MacroGraph,
    triggers: Iterable<string>,
    private readonly base?: RegisteringNames,
  ) {
    this.direct = new Set(triggers);
    for (const trigger of this.direct) this.names.set(trigger, true);
  }

  has(name: string): boolean {
    return this.kindOf(name) !== undefined;
  }

  /** Takes in what its graph has gained, and says whether that added a name. */
  grow({ macros, pasters }: Growth): boolean {
    const size = this.names.size + this.direct.size;
    this.growDirect(macros);
    const found: Pick<Paster, "macro" | "needsArguments">[] = pasters.filter(({ pattern }) => this.hasOneLike(pattern));
    for (const { name, mentions } of macros)
      if (mentions.some((mentioned) => this.kindOf(mentioned))) found.push({ macro: name, needsArguments: false });
    for (let next; (next = found.pop());) {
      const { macro: name, needsArguments } = next;
      const known = this.kindOf(name);
      // A header's `CALL(X)` may paste `DO_X`, which only the unit defines. `base` knows `CALL`, but passes over such a use.
      const pastesInBase = known !== undefined && !this.names.has(name) && !this.isDirect(name);
      if (!pastesInBase && (known || (known === false && needsArguments))) continue;
      this.names.set(name, known === true || !needsArguments);
      for (const paster of this.graph.pastersOf(name)) found.push(paster);
      for (const user of needsArguments ? [] : this.graph.usersOf(name))
        found.push({ macro: user.name, needsArguments });
    }
    if (this.names.size + this.direct.size === size) return false;
    this.search = undefined;
    this.offsets = new WeakMap();
    return true;
  }

  /** Where they stand in the file's code, in order: not in comments, strings or directives. */
  offsetsIn(file: SourceFile): readonly number[] {
    let offsets = this.offsets.get(file);
    if (!offsets) this.offsets.set(file, (offsets = this.findIn(file)));
    return offsets;
  }

  occurIn({ file, start, end }: Segment): boolean {
    const offsets = this.offsetsIn(file);
    return (offsets[firstNotBefore(offsets, start)] ?? end) < end;
  }

  private findIn(file: SourceFile): readonly number[] {
    const { text } = file;
    const sought = (this.search ??= new NameSearch(new Set([...this.names.keys(), ...this.direct])));
    const nameAt = (at: number) => text.slice(at, afterWord(text, at));
    const isEnumerator = (at: number) => (
      (ENUMERATOR.lastIndex = at),
      ENUMERATOR.test(text) && this.graph.isFunctionLike(nameAt(at))
    );
    const named = file.inCode(unique(sought.offsetsIn(text)).sort(ascending)).filter((at) => !isEnumerator(at));
    const direct = named.filter((at) => this.isDirect(nameAt(at)));
    const own = direct.length === named.length || this.mayBePastedIn(file) ? named : direct;
    const found = this.base ? own : [...own, ...file.inCode(splitNamesIn(text))];
    const below = this.base?.offsetsIn(file) ?? [];
    return found.length === 0 ? below : [...found, ...below].sort(ascending);
  }

  /** `CAT(a, b)` can give any name, but only from pieces: words of the file, or of the macros that those lead to. */
  private mayBePastedIn({ text }: SourceFile): boolean {
    const pieces = new Set<string>();
    this.graph.addWithMentions(new Set(wordsIn(withoutContinuations(text))), pieces);
    for (let size = 0; size < pieces.size;) {
      size = pieces.size;
      const pasted = this.allNames().filter((name) => isMadeOf(name, pieces));
      if (pasted.some((name) => this.isDirect(name))) return true;
      this.graph.addWithMentions(pasted, pieces);
    }
    return false;
  }

  private growDirect(macros: readonly Macro[]): void {
    const found = macros.filter(({ mentions }) => mentions.some((name) => this.isDirect(name)));
    for (let macro; (macro = found.pop());) {
      if (this.isDirect(macro.name)) continue;
      this.direct.add(macro.name);
      for (const user of this.graph.usersOf(macro.name)) found.push(user);
    }
  }

  private isDirect(name: string): boolean {
    return this.direct.has(name) || (this.base?.isDirect(name) ?? false);
  }

  private allNames(): string[] {
    return [...this.names.keys(), ...(this.base?.allNames() ?? [])];
  }

  private kindOf(name: string): boolean | undefined {
    return this.names.get(name) ?? this.base?.kindOf(name);
  }

  private hasOneLike(pattern: RegExp): boolean {
    for (const name of this.names.keys()) if (pattern.test(name)) return true;
    return this.base?.hasOneLike(pattern) ?? false;
  }
}

function ascending(a: number, b: number): number {
  return a - b;
}
