import { ensure } from "../../core/collections";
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

/** A name that expansion asked for. */
interface Query {
  /** The name's last binding. */
  readonly binding: Binding | undefined;
  first: number;
  last: number;
}

/** The moments of one table from `first` to `last` that count, each with the same place's moment in another. */
type MatchMoments = (first: number, last: number) => readonly { readonly ours: number; readonly theirs: number }[];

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
  /** Kept once the directives have run. */
  private consulted: Map<string, Query> | undefined;
  private readonly latest = new Map<string, Binding>();
  /** The names that directives found among the predefined ones. */
  private readonly inherited = new Set<string>();
  private byPart: Map<string, string[]> | undefined;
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
    let query = this.consulted?.get(name);
    if (!query) {
      const binding = this.current(name) ?? this.environment.builtIn.get(name);
      query = {
        binding: binding && (this.environment.opaque.has(name) ? undefined : binding),
        first: moment,
        last: moment,
      };
      this.consulted?.set(name, query);
    }
    if (moment > query.last) query.last = moment;
    else if (moment < query.first) query.first = moment;
    return query.binding && this.asOf(name, query.binding, moment);
  }

  /** Once the directives have run: the names of the macros, at any moment, that have this text in them. */
  namesWith(part: string): readonly string[] {
    const { predefined, builtIn } = this.environment;
    return ensure((this.byPart ??= new Map<string, string[]>()), part, () =>
      [...this.latest.keys(), ...predefined.keys(), ...builtIn.keys()].filter((name) => name.includes(part)),
    );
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

  /**
   * Whether every consulted name has the same definitions in the other table. With `match`, they need be the same only
   * at its moments, while the name was in use.
   */
  agreesWith(other: MacroTable, match?: MatchMoments): boolean {
    for (const name of this.namesThatMayDiffer(other)) {
      const query = this.consulted?.get(name);
      if (!query || this.hasSameHistory(name, other)) continue;
      const { first, last } = query;
      const [ourLast, theirLast] = [this.latest.get(name), other.latest.get(name)];
      const agrees = match?.(first, last).every(({ ours, theirs }) =>
        expandAlike(this.asOf(name, ourLast, ours), other.asOf(name, theirLast, theirs)),
      );
      if (!agrees) return false;
    }
    return this.builtInsAgreeWith(other.environment);
  }

  /** Most names are no macro here, and so can differ only by being one there. */
  private namesThatMayDiffer({ latest, environment }: MacroTable): string[] {
    const names = [...environment.predefined.keys()];
    this.consulted?.forEach(({ binding }, name) => (binding || latest.has(name)) && names.push(name));
    return names;
  }

  private hasSameHistory(name: string, other: MacroTable): boolean {
    let ours = this.latest.get(name);
    let theirs = other.latest.get(name);
    for (; ours || theirs; ours = ours?.earlier, theirs = theirs?.earlier) if (!alike(ours, theirs)) return false;
    return alike(this.environment.predefined.get(name), other.environment.predefined.get(name));
  }

  private asOf(name: string, last: Binding | undefined, moment: number): Binding | undefined {
    let binding = last;
    while (binding && binding.moment > moment) binding = binding.earlier;
    return binding ?? this.predefined(name) ?? this.environment.builtIn.get(name);
  }

  private builtInsAgreeWith({ builtIn }: Environment): boolean {
    if (builtIn === this.environment.builtIn) return true;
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

/** To expansion, a name that was never defined and one that no longer is are the same. */
function expandAlike(a: Binding | undefined, b: Binding | undefined): boolean {
  return (!a?.macro && !b?.macro) || alike(a, b);
}
