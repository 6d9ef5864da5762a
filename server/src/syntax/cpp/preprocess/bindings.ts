import type { Macro } from "./macro";

/** What a name means from one moment of a unit on. */
export interface Binding {
  /** Undefined after `#undef`. */
  readonly macro: Macro | undefined;
  readonly moment: number;
  readonly assumes: string | undefined;
  readonly earlier: Binding | undefined;
}

/** A name that some directive defines or tests: one object for all files. It knows its place in one `Bindings`. */
export interface MacroName {
  readonly text: string;
  owner: number;
  index: number;
}

const NAMES = new Map<string, MacroName>();
let owners = 0;
/** The `Bindings` whose names all know their place in it. */
let inUse = 0;

export function macroName(text: string): MacroName {
  let name = NAMES.get(text);
  if (!name) NAMES.set(text, (name = { text, owner: 0, index: 0 }));
  return name;
}

/**
 * One unit's bindings by name. A unit has hundreds, of which few are ever asked for, and a `Map` for each unit would be
 * a third of the preprocessor's cost. So the names keep their own places, and learn them again after another unit's turn.
 */
export class Bindings {
  private readonly id = (inUse = ++owners);
  private readonly all: (Binding & { readonly name: MacroName })[] = [];

  add(name: MacroName, macro: Macro | undefined, moment: number, assumes: string | undefined): void {
    name.index = this.all.push({ name, macro, moment, assumes, earlier: this.latest(name) }) - 1;
    name.owner = this.id;
  }

  latest(name: MacroName): Binding | undefined {
    if (inUse !== this.id) this.takeTurn();
    return name.owner === this.id ? this.all[name.index] : undefined;
  }

  /** Unlike `macroName`, keeps nothing of a name that is new. */
  latestOf(text: string): Binding | undefined {
    const name = NAMES.get(text);
    return name && this.latest(name);
  }

  names(): string[] {
    return this.all.filter(({ earlier }) => !earlier).map(({ name }) => name.text);
  }

  private takeTurn(): void {
    inUse = this.id;
    this.all.forEach(({ name }, index) => {
      name.owner = this.id;
      name.index = index;
    });
  }
}
