import { ensure } from "../../../core/collections";
import type { CppReader } from "../reader";
import { NO_INCLUDES } from "./includes";
import { Macro } from "./macro";
import type { Binding, Environment } from "./macro-table";
import { preprocess } from "./preprocessor";
import { SourceFile } from "./source-file";

/** A macro's replacement by its name or `NAME(parameters)`. Null decides that it is not defined. */
export type Defines = Readonly<Record<string, string | null>>;

/** Makes environments. Those of one maker share the objects for what they have in common, so `===` compares them. */
export class Environments {
  /** The readers' built-in macros, as a header with no path. */
  readonly prelude: SourceFile;
  readonly opaque: ReadonlySet<string>;
  private readonly commandLineMacros = new Map<string, Macro>();
  private readonly builtIns: Environment["builtIn"][] = [];

  constructor(readers: readonly CppReader[]) {
    this.prelude = new SourceFile("", readers.map((reader) => reader.prelude?.() ?? "").join("\n"));
    this.opaque = new Set(readers.flatMap((reader) => reader.opaque));
  }

  create(defines: Defines): Environment {
    const predefined = new Map<string, Binding>();
    for (const [head, value] of Object.entries(defines)) {
      const name = head.replace(/\(.*/, "");
      const text = `${head} ${value}`;
      const make = () => new Macro(name, "", text, name.length, text.length);
      predefined.set(name, fromTheStart(value === null ? undefined : ensure(this.commandLineMacros, text, make)));
    }
    const bare = { predefined, builtIn: new Map(), opaque: this.opaque };
    return { ...bare, builtIn: this.builtInOf(preprocess(this.prelude, bare, NO_INCLUDES).macros.defined()) };
  }

  private builtInOf(macros: readonly Macro[]): Environment["builtIn"] {
    const known = this.builtIns.find(
      (each) => each.size === macros.length && macros.every((macro) => each.get(macro.name)?.macro === macro),
    );
    const builtIn = known ?? new Map(macros.map((macro) => [macro.name, fromTheStart(macro)]));
    if (!known) this.builtIns.push(builtIn);
    return builtIn;
  }
}

function fromTheStart(macro: Macro | undefined): Binding {
  return { macro, moment: 0, assumes: undefined, earlier: undefined };
}
