import { ensure } from "../../../core/collections";
import type { Macro } from "../preprocess/macro";
import { ANY_NAME, isOpen, pastesOf, patternOf, type Paste } from "./pastes";

/** One way in which a macro may paste a name together. */
export interface Paster {
  readonly macro: string;
  readonly pattern: RegExp;
  /** Only with the right arguments. A macro that calls this one has a `Paster` of its own, with those filled in. */
  readonly needsArguments: boolean;
}

/** What adding some macros to a graph has added to it. */
export interface Growth {
  readonly macros: readonly Macro[];
  readonly pasters: readonly Paster[];
}

/** A macro that calls itself may paste in ever new ways. Past this many, it is taken to give any name. */
const MOST_PASTES = 32;
const NONE: readonly never[] = [];

/**
 * Which macros may give which names when they are expanded. It goes by names alone, so all macros of one name count as
 * one, whichever file defines them and under whichever `#if`. A graph on top of `base` has that one's macros too.
 */
export class MacroGraph {
  private readonly definitions = new Map<string, Map<string, Macro>>();
  private readonly users = new Map<string, Macro[]>();
  private readonly pastes = new Map<string, Map<string, Paste>>();
  private readonly openPastes = new Map<string, Paste[]>();
  private readonly pasters: Paster[] = [];
  private readonly pastersByName = new Map<string, readonly Paster[]>();

  constructor(
    private readonly opaque: ReadonlySet<string>,
    private readonly base?: MacroGraph,
  ) {}

  layer(): MacroGraph {
    return new MacroGraph(this.opaque, this);
  }

  add(offered: Iterable<Macro>): Growth {
    const macros = [...offered].filter((macro) => this.addDefinition(macro));
    const known = this.pasters.length;
    const mayPaste = (macro: Macro) => macro.mentions.some((name) => this.openPastesOf(name).length > 0);
    const pending = new Set(macros.filter((macro) => macro.written.includes("##") || mayPaste(macro)));
    // An earlier macro may pass one of the new ones to a macro that pastes, and took it for a plain word.
    for (const { name } of known > 0 || this.base ? macros : NONE)
      for (const user of this.usersOf(name)) if (mayPaste(user)) pending.add(user);
    // A set's iteration takes in what is added on the way.
    for (const macro of pending) {
      pending.delete(macro);
      const added = pastesOf(macro, this).filter((paste) => this.addPaste(macro.name, paste));
      if (added.some(isOpen)) for (const user of this.usersOf(macro.name)) pending.add(user);
    }
    if (this.pasters.length > known) this.pastersByName.clear();
    return { macros, pasters: this.pasters.slice(known) };
  }

  isMacro(name: string): boolean {
    return this.definitions.has(name) || (this.base?.isMacro(name) ?? false);
  }

  isFunctionLike(name: string): boolean {
    return this.isMacro(name) && this.definitionsOf(name).every(({ written }) => written.startsWith("("));
  }

  /** Adds the names, and all that their macros mention, however indirectly. */
  addWithMentions(names: Iterable<string>, reached: Set<string>): void {
    const pending = [...names];
    for (let name; (name = pending.pop()) !== undefined;) {
      if (reached.has(name)) continue;
      reached.add(name);
      for (const macro of this.definitionsOf(name)) pending.push(...macro.mentions);
    }
  }

  /** The macros whose bodies have the name. */
  usersOf(name: string): readonly Macro[] {
    return joined(this.base?.usersOf(name), this.users.get(name));
  }

  /** The ways in which the name may be pasted together. */
  pastersOf(name: string): readonly Paster[] {
    const own = ensure(this.pastersByName, name, () => this.pasters.filter(({ pattern }) => pattern.test(name)));
    return joined(this.base?.pastersOf(name), own);
  }

  openPastesOf(name: string): readonly Paste[] {
    return joined(this.base?.openPastesOf(name), this.openPastes.get(name));
  }

  definitionsOf(name: string): readonly Macro[] {
    const own = this.definitions.get(name);
    return joined(this.base?.definitionsOf(name), own && [...own.values()]);
  }

  private addDefinition(macro: Macro): boolean {
    const { name, written } = macro;
    const known = this.opaque.has(name) || this.base?.definitions.get(name)?.has(written);
    if (known || this.definitions.get(name)?.has(written)) return false;
    ensure(this.definitions, name, () => new Map()).set(written, macro);
    for (const mentioned of macro.mentions) ensure(this.users, mentioned, () => []).push(macro);
    return true;
  }

  private addPaste(macro: string, offered: Paste): boolean {
    const own = ensure(this.pastes, macro, () => new Map());
    const paste = own.size < MOST_PASTES ? offered : ANY_NAME;
    const key = JSON.stringify(paste);
    const pattern = own.has(key) || this.base?.pastes.get(macro)?.has(key) ? undefined : patternOf(paste);
    if (!pattern) return false;
    own.set(key, paste);
    if (isOpen(paste)) ensure(this.openPastes, macro, () => []).push(paste);
    this.pasters.push({ macro, pattern, needsArguments: isOpen(paste) });
    return true;
  }
}

function joined<T>(first: readonly T[] = NONE, second: readonly T[] = NONE): readonly T[] {
  return first.length === 0 ? second : second.length === 0 ? first : [...first, ...second];
}
