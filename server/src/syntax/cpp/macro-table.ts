import { checkExpansion } from "./limits";
import type { Macro } from "./macro";

/** What a name means from one moment of a unit on. */
export interface Binding {
  /** Undefined after `#undef`. */
  readonly macro: Macro | undefined;
  readonly moment: number;
  readonly assumes: string | undefined;
  readonly earlier: Binding | undefined;
}

/** What holds before a unit's first line. One serves all units of a configuration. */
export interface Environment {
  /** From `-D` and the configuration. A name with no macro is decided to be undefined. */
  readonly predefined: ReadonlyMap<string, Binding>;
  /** The frameworks' helper macros. `#ifdef` does not see them, so that a workspace's guarded definition wins. */
  readonly builtIn: ReadonlyMap<string, Binding>;
  /** Names that never expand, whoever defines them. */
  readonly opaque: ReadonlySet<string>;
}

/**
 * The whole history of a unit's macros. Directives run first, and text is expanded afterwards and only where a reader
 * looks, each stretch with the macros of its own moment.
 */
export class MacroTable {
  /** Tokens with no moment of their own have 0. */
  now = 1;
  private noted: Set<string> | undefined;
  /** Once the directives have run: the last binding of each name that expansion asked for. */
  private consulted: Map<string, Binding | null> | undefined;
  private readonly latest = new Map<string, Binding>();
  /** The names that directives found among the predefined ones. */
  private readonly inherited = new Set<string>();
  private work = 0;

  constructor(private readonly environment: Environment) {}

  bind(name: string, macro: Macro | undefined, assumes: string | undefined): void {
    this.latest.set(name, { macro, moment: ++this.now, assumes, earlier: this.latest.get(name) });
  }

  /** No directive is left to run. */
  seal(): void {
    this.consulted = new Map();
  }

  /** Runs `work`, and adds each name that it asks for to `names`. */
  noting<T>(names: Set<string>, work: () => T): T {
    this.noted = names;
    const result = work();
    this.noted = undefined;
    return result;
  }

  /** For `#if` and `#ifdef`. Undefined where nothing decides the name. */
  current(name: string): Binding | undefined {
    this.noted?.add(name);
    return this.latest.get(name) ?? this.predefined(name);
  }

  at(name: string, moment: number): Binding | undefined {
    let last = this.consulted?.get(name);
    if (last === undefined) {
      last = (!this.environment.opaque.has(name) && (this.current(name) ?? this.environment.builtIn.get(name))) || null;
      this.consulted?.set(name, last);
    }
    if (last === null) return undefined;
    let binding: Binding | undefined = last;
    while (binding && binding.moment > moment) binding = binding.earlier;
    return binding ?? this.predefined(name) ?? this.environment.builtIn.get(name);
  }

  bindings(): ReadonlyMap<string, Binding> {
    return this.latest;
  }

  readonly charge = (tokens: number): void => checkExpansion((this.work += tokens));

  /** Whether all that was asked so far has the same answer in an environment that predefines the same names. */
  holdsIn(other: Environment): boolean {
    const { predefined } = this.environment;
    const sameNames =
      predefined.size === other.predefined.size && [...predefined.keys()].every((name) => other.predefined.has(name));
    const sameValues = [...this.inherited].every((name) => alike(predefined.get(name), other.predefined.get(name)));
    return sameNames && sameValues && this.builtInsAgreeWith(other);
  }

  /** Whether every consulted name has the same definitions in the other table. */
  agreesWith(other: MacroTable): boolean {
    for (const name of this.consulted?.keys() ?? []) {
      let [ours, theirs] = [this.latest.get(name), other.latest.get(name)];
      for (; ours || theirs; [ours, theirs] = [ours?.earlier, theirs?.earlier]) if (!alike(ours, theirs)) return false;
      if (!alike(this.environment.predefined.get(name), other.environment.predefined.get(name))) return false;
    }
    return this.builtInsAgreeWith(other.environment);
  }

  private builtInsAgreeWith({ builtIn }: Environment): boolean {
    for (const name of this.consulted?.keys() ?? [])
      if (!alike(this.environment.builtIn.get(name), builtIn.get(name))) return false;
    return true;
  }

  private predefined(name: string): Binding | undefined {
    const binding = this.environment.predefined.get(name);
    if (binding) this.inherited.add(name);
    return binding;
  }
}

function alike(a: Binding | undefined, b: Binding | undefined): boolean {
  return a === b || (!!a && !!b && a.assumes === b.assumes && (a.macro?.equals(b.macro) ?? !b.macro));
}
