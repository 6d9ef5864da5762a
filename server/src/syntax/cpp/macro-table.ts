import { checkLimit } from "./limits";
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
  private readonly latest = new Map<string, Binding>();
  private consulted: Set<string> | undefined;
  private work = 0;

  constructor(private readonly environment: Environment) {}

  bind(name: string, macro: Macro | undefined, assumes: string | undefined): void {
    this.latest.set(name, { macro, moment: ++this.now, assumes, earlier: this.latest.get(name) });
  }

  /** For `#if` and `#ifdef`. Undefined where nothing decides the name. */
  current(name: string): Binding | undefined {
    return this.latest.get(name) ?? this.environment.predefined.get(name);
  }

  at(name: string, moment: number): Binding | undefined {
    this.consulted?.add(name);
    let binding = this.latest.get(name);
    while (binding && binding.moment > moment) binding = binding.earlier;
    binding ??= this.environment.predefined.get(name) ?? this.environment.builtIn.get(name);
    return binding && !this.environment.opaque.has(name) ? binding : undefined;
  }

  bindings(): ReadonlyMap<string, Binding> {
    return this.latest;
  }

  readonly charge = (tokens: number): void => checkLimit("tokens of macro expansion", (this.work += tokens));

  /** From here on, notes the names that expansion asks for. */
  watch(): void {
    this.consulted = new Set();
  }

  /** Whether every name asked for since `watch` has the same definitions in the other table. */
  agreesWith(other: MacroTable): boolean {
    for (const name of this.consulted ?? []) {
      let [ours, theirs] = [this.current(name), other.current(name)];
      for (; ours || theirs; [ours, theirs] = [ours?.earlier, theirs?.earlier]) {
        if (ours?.macro !== theirs?.macro || ours?.assumes !== theirs?.assumes) return false;
      }
    }
    return true;
  }
}
