import type { Macro } from "../preprocess/macro";
import type { SourceFile } from "../preprocess/source-file";
import type { Triggers } from "../triggers";
import { MacroGraph } from "./macro-graph";
import { RegisteringNames } from "./registering-names";

/** The names that may register in one unit, whose own file may define further macros. */
export interface UnitNames {
  /** Leads to any trigger, also through the macros of the unit's own file. */
  readonly own: RegisteringNames;
  /** The offset of the first `#define` in that file that may lead to a trigger. A header that is included earlier cannot use it. */
  readonly firstDefine: number;
}

/**
 * The macros that any unit may have: the built-in ones, those of `-D` and those of headers. None is ever forgotten, since
 * a macro too many only makes more code be expanded.
 */
export class KnownMacros {
  /** Lead to any trigger. */
  readonly all: RegisteringNames;
  /** Lead to a trigger that is not local. */
  readonly global: RegisteringNames;
  /** How many macros it knows. */
  size = 0;
  private readonly graph: MacroGraph;
  private readonly learned = new WeakSet<SourceFile>();

  constructor(triggers: Triggers, opaque: ReadonlySet<string>) {
    this.graph = new MacroGraph(opaque);
    this.all = new RegisteringNames(this.graph, triggers.all);
    this.global = new RegisteringNames(this.graph, triggers.global);
  }

  /** Says whether there are more registering names now. */
  learn(macros: readonly Macro[]): boolean {
    if (macros.length === 0) return false;
    const growth = this.graph.add(macros);
    this.size += growth.macros.length;
    return [this.all.grow(growth), this.global.grow(growth)].includes(true);
  }

  learnFrom(headers: readonly SourceFile[]): boolean {
    const unknown = headers.filter((header) => !this.learned.has(header) && this.learned.add(header));
    return this.learn(unknown.flatMap(({ macros }) => macros));
  }

  definitionsOf(name: string): readonly Macro[] {
    return this.graph.definitionsOf(name);
  }

  /** Those for whose sake an included file is a part of a unit's code. */
  namesFor(header: SourceFile): RegisteringNames {
    return header.isFragment ? this.all : this.global;
  }

  namesIn(main: SourceFile): UnitNames {
    const { macros } = main;
    if (macros.length === 0) return { own: this.all, firstDefine: Infinity };
    const graph = this.graph.layer();
    const layer = new RegisteringNames(graph, [], this.all);
    const own = layer.grow(graph.add(macros)) ? layer : this.all;
    const matters = (name: string) => own.has(name) || this.graph.usersOf(name).some((user) => own.has(user.name));
    return { own, firstDefine: main.directives.find(({ macro, name }) => macro && matters(name))?.start ?? Infinity };
  }
}
