import { STANDARD_FUNCTIONS, STANDARD_MODULES } from "./values/builtins";
import type { Call, PythonReader } from "./reader";
import { ClueSearch } from "./modules/clues";
import { topPackage } from "./parse/imports";
import type { Word } from "./modules/relevance";
import type { UseReader } from "./uses/use";
import type { Value } from "./values/values";

/** Every name that is known without looking into the workspace: the readers' and the standard library's. */
export class Api {
  readonly packages: ReadonlySet<string>;
  readonly words: readonly Word[];
  readonly attributes: ReadonlySet<string>;
  readonly useReaders: readonly UseReader[];
  readonly roots: readonly string[];
  readonly runners: readonly string[];
  readonly clues: ClueSearch;
  readonly versions: ReadonlyMap<string, "version" | "text">;
  private readonly functions: ReadonlyMap<string, (call: Call) => Value>;
  private readonly names = new Set<string>(STANDARD_MODULES);

  constructor(readonly readers: readonly PythonReader[]) {
    this.packages = new Set(readers.map((reader) => reader.package));
    this.attributes = new Set(readers.flatMap((reader) => reader.attributes ?? []));
    this.words = [
      ...readers.flatMap((reader) => reader.words).map((text) => ({ text, as: "anything" as const })),
      ...[...this.attributes].map((text) => ({ text, as: "attribute" as const, isCommon: true })),
    ];
    this.useReaders = readers.flatMap(({ uses }) => uses ?? []);
    this.roots = this.useReaders.flatMap(({ roots }) => roots ?? []);
    this.runners = this.useReaders.flatMap(({ runners }) => runners ?? []);
    this.clues = new ClueSearch(readers);
    this.versions = new Map(readers.flatMap(({ versions = {} }) => Object.entries(versions)));
    const tables = [STANDARD_FUNCTIONS, ...readers.map((reader) => reader.functions)];
    this.functions = new Map(tables.flatMap((table) => Object.entries(table)));
    const constants = readers.flatMap((reader) => reader.constants ?? []);
    for (const name of [...this.functions.keys(), ...this.roots, ...constants]) {
      for (let end = name.length; end > 0; end = name.lastIndexOf(".", end - 1)) this.names.add(name.slice(0, end));
    }
  }

  /** The readers that take a function of this name, from outside the workspace, for a possible wrapper of their API. */
  readersOfWrapper(name: string): PythonReader[] {
    const last = name.slice(name.lastIndexOf(".") + 1);
    return this.knows(topPackage(name)) ? [] : this.readers.filter(({ wrapperNames }) => wrapperNames?.test(last));
  }

  isRootModule(name: string): boolean {
    return this.useReaders.some(({ rootModules }) => rootModules?.test(name));
  }

  /** Whether it is an op or a namespace of ops, as `torch.ops.demo` is. */
  isBelowRoot(name: string): boolean {
    return this.roots.some((root) => name.startsWith(`${root}.`));
  }

  /** What a call gives that is not followed, and whose first argument is this string. */
  libraryLoadedBy(text: string): Value | undefined {
    return this.readers.flatMap((reader) => reader.loadedLibrary?.(text) ?? [])[0];
  }

  functionNamed(name: string): ((call: Call) => Value) | undefined {
    return this.functions.get(name);
  }

  /** Whether it is a known name, or a module or object on the way to one. */
  knows(name: string): boolean {
    return this.names.has(name);
  }
}
