import { firstNotBefore, unique } from "../../../core/collections";
import type { Segment } from "../preprocess/segment";
import type { SourceFile } from "../preprocess/source-file";
import type { Growth, MacroGraph, Paster } from "./macro-graph";
import { NameSearch, splitNamesIn } from "./name-search";

/**
 * The triggers, and the macros that may expand to one. If a header defines `MY_KERNEL` as `REGISTER_KERNEL_BUILDER(…)`,
 * then `MY_KERNEL` is such a name too. Code that has none of these names expands to no trigger, so it need not be expanded.
 */
export class RegisteringNames {
  /** For each name: true where any use of it may give a trigger, false where only a use with the right arguments may. */
  private readonly names = new Map<string, boolean>();
  private search: NameSearch | undefined;
  private offsets = new WeakMap<SourceFile, readonly number[]>();

  /** It has the names of `base` too, whose graph is the one below `graph`. */
  constructor(
    private readonly graph: MacroGraph,
    triggers: Iterable<string>,
    private readonly base?: RegisteringNames,
  ) {
    for (const trigger of triggers) this.names.set(trigger, true);
  }

  has(name: string): boolean {
    return this.kindOf(name) !== undefined;
  }

  /** Takes in what its graph has gained, and says whether that added a name. */
  grow({ macros, pasters }: Growth): boolean {
    const { size } = this.names;
    const found: Pick<Paster, "macro" | "needsArguments">[] = pasters.filter(({ pattern }) => this.hasOneLike(pattern));
    for (const { name, mentions } of macros)
      if (mentions.some((mentioned) => this.kindOf(mentioned))) found.push({ macro: name, needsArguments: false });
    for (let next; (next = found.pop());) {
      const { macro: name, needsArguments } = next;
      const known = this.kindOf(name);
      if (known || (known === false && needsArguments)) continue;
      this.names.set(name, !needsArguments);
      for (const paster of this.graph.pastersOf(name)) found.push(paster);
      for (const user of needsArguments ? [] : this.graph.usersOf(name))
        found.push({ macro: user.name, needsArguments });
    }
    if (this.names.size === size) return false;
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
    const own = (this.search ??= new NameSearch(new Set(this.names.keys()))).offsetsIn(file.text);
    const found = this.base ? own : [...own, ...splitNamesIn(file.text)];
    const below = this.base?.offsetsIn(file) ?? [];
    return found.length === 0 ? below : [...file.inCode(unique(found).sort(ascending)), ...below].sort(ascending);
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
