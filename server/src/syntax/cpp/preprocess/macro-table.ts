import { ensure } from "../../../core/collections";
import { Bindings, macroName, type Binding, type MacroName } from "./bindings";
import { checkExpansion } from "../limits";
import type { Macro } from "./macro";

/** A name that expansion asked for. */
interface Query {
  /** Its last binding, a built-in one aside. */
  readonly latest: Binding | undefined;
  /** Its last binding of any kind, unless it never expands. */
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
  private noted: Set<MacroName> | undefined;
  /** Kept once the directives have run. */
  private consulted: Map<string, Query> | undefined;
  private readonly bindings = new Bindings();
  /** The names that directives found among the predefined ones. */
  private readonly inherited = new Set<string>();
  private byPart: Map<string, string[]> | undefined;
  private names: readonly string[] | undefined;
  private work = 0;

  constructor(private readonly environment: Environment) {
    environment.predefined.forEach(({ macro }, name) => this.bindings.add(macroName(name), macro, 0, undefined));
  }

  bind(name: MacroName, macro: Macro | undefined, assumes: string | undefined): void {
    this.bindings.add(name, macro, ++this.now, assumes);
  }

  /** No directive is left to run. */
  seal(): void {
    this.consulted = new Map();
  }

  /** Runs `work`, and adds each name that it asks for to `names`. */
  noting<T>(names: Set<MacroName>, work: () => T): T {
    this.noted = names;
    const result = work();
    this.noted = undefined;
    return result;
  }

  /** For `#if` and `#ifdef`. Undefined where nothing decides the name. */
  current(name: MacroName): Binding | undefined {
    this.noted?.add(name);
    return this.found(name.text, this.bindings.latest(name));
  }

  at(name: string, moment: number): Binding | undefined {
    let query = this.consulted?.get(name);
    if (!query) {
      this.noted?.add(macroName(name));
      const latest = this.bindings.latestOf(name);
      const binding = this.found(name, latest) ?? this.environment.builtIn.get(name);
      query = {
        latest,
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
    this.names ??= [...this.bindings.names(), ...this.environment.builtIn.keys()];
    const { names } = this;
    return ensure((this.byPart ??= new Map<string, string[]>()), part, () =>
      names.filter((name) => name.includes(part)),
    );
  }

  /** What the directives left of each name. */
  defined(): [string, Macro | undefined][] {
    return this.bindings.names().flatMap((name) => {
      const { macro, moment = 0 } = this.bindings.latestOf(name) ?? {};
      return moment > 0 ? [[name, macro]] : [];
    });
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
    for (const [name, query] of this.namesThatMayDiffer(other)) {
      const theirLast = other.bindings.latestOf(name);
      if (hasSameHistory(query.latest, theirLast)) continue;
      const { first, last, latest: ourLast } = query;
      const agrees = match?.(first, last).every(({ ours, theirs }) =>
        expandAlike(this.asOf(name, ourLast, ours), other.asOf(name, theirLast, theirs)),
      );
      if (!agrees) return false;
    }
    return this.builtInsAgreeWith(other.environment);
  }

  /** Most names are no macro here, and so can differ only by being one there. */
  private namesThatMayDiffer({ bindings }: MacroTable): [string, Query][] {
    const names: [string, Query][] = [];
    this.consulted?.forEach((query, name) => (query.binding || bindings.latestOf(name)) && names.push([name, query]));
    return names;
  }

  private asOf(name: string, last: Binding | undefined, moment: number): Binding | undefined {
    let binding = last;
    while (binding && binding.moment > moment) binding = binding.earlier;
    return this.found(name, binding) ?? this.environment.builtIn.get(name);
  }

  private builtInsAgreeWith({ builtIn }: Environment): boolean {
    if (builtIn === this.environment.builtIn) return true;
    for (const name of this.consulted?.keys() ?? [])
      if (!alike(this.environment.builtIn.get(name), builtIn.get(name))) return false;
    return true;
  }

  private found(name: string, binding: Binding | undefined): Binding | undefined {
    if (binding?.moment === 0) this.inherited.add(name);
    return binding;
  }
}

function hasSameHistory(ours: Binding | undefined, theirs: Binding | undefined): boolean {
  for (; ours || theirs; ours = ours?.earlier, theirs = theirs?.earlier) if (!alike(ours, theirs)) return false;
  return true;
}

function alike(a: Binding | undefined, b: Binding | undefined): boolean {
  return a === b || (!!a && !!b && a.assumes === b.assumes && (a.macro?.equals(b.macro) ?? !b.macro));
}

/** To expansion, a name that was never defined and one that no longer is are the same. */
function expandAlike(a: Binding | undefined, b: Binding | undefined): boolean {
  return (!a?.macro && !b?.macro) || alike(a, b);
}
