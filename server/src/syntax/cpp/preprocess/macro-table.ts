import type { Macro } from "./macro";

/** What a name means from one moment of a unit on. */
export interface Binding {
  /** Undefined after `#undef`. */
  readonly macro: Macro | undefined;
  readonly moment: number;
  /** The undecided macro without which this `#define` would not have run. */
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

/** All that expanding needs of a `MacroTable`. */
export interface MacroLookup {
  /** Undefined where the name does not expand at that moment. */
  at(name: string, moment: number): Binding | undefined;
}

/**
 * The whole history of a unit's macros. Each `#define` and `#undef` starts a new moment. All directives run first, and
 * code is expanded afterwards, each segment with the macros of its own moment.
 */
export class MacroTable implements MacroLookup {
  /** The environment's macros have the moment 0. */
  now = 1;
  private readonly latest: Map<string, Binding>;

  constructor(readonly environment: Environment) {
    this.latest = new Map(environment.predefined);
  }

  bind(name: string, macro: Macro | undefined, assumes: string | undefined): void {
    this.latest.set(name, { macro, moment: ++this.now, assumes, earlier: this.latest.get(name) });
  }

  /** For `#ifdef` and `defined`. Undefined where nothing decides the name. */
  current(name: string): Binding | undefined {
    return this.latest.get(name);
  }

  at(name: string, moment: number): Binding | undefined {
    let binding = this.latest.get(name);
    while (binding && binding.moment > moment) binding = binding.earlier;
    binding ??= this.environment.builtIn.get(name);
    return binding?.macro && !this.environment.opaque.has(name) ? binding : undefined;
  }

  /** False for most names, which mean nothing at any moment. */
  isEverBound(name: string): boolean {
    return this.latest.has(name) || this.environment.builtIn.has(name);
  }

  /** Every macro that the name has been at some moment. */
  definitionsOf(name: string): Macro[] {
    if (this.environment.opaque.has(name)) return [];
    const macros = [this.environment.builtIn.get(name)?.macro];
    for (let binding = this.current(name); binding; binding = binding.earlier) macros.push(binding.macro);
    return macros.filter((macro) => macro !== undefined);
  }

  /** The macros that directives have defined, and left so. */
  defined(): Macro[] {
    return [...this.latest.values()].flatMap(({ macro, moment }) => (macro && moment > 0 ? [macro] : []));
  }
}
