// The Python files of a workspace as modules. A module is read for the statements that hold a reader's words, or a name
// that it imports and that leads to one: if `helpers.py` defines `add_op` around `lib.define(…)`, it exports `add_op`.
import { ensure } from "../../../core/collections";
import { LimitError } from "../../../core/errors";
import type { ProjectFiles } from "../../../core/files";
import type { Api } from "../api";
import { boundName, topPackage, type Import } from "../parse/imports";
import type { Memo } from "./memo";
import { PythonModule } from "./module";
import { ModuleFinder } from "./module-finder";
import { Relevance, type Word } from "./relevance";

export interface Summary {
  /** It has some reader's `marker`. */
  readonly usesApi: boolean;
  /** May have more than the module really imports. */
  readonly imports: readonly Import[];
}

/** An import with the files that it leads to: the module that it runs, and the one that it may name inside that. */
interface Link {
  readonly each: Import;
  readonly module?: string;
  readonly submodule?: string;
  /** It leads to no file, but is named like a wrapper of an API. */
  readonly isStrayWrapper?: boolean;
}

interface Loaded {
  readonly module: PythonModule;
  readonly limit?: LimitError;
  latest?: { readonly words: string; readonly relevance: Relevance };
}

/** Each name with its `Word.distance`. */
type Exports = ReadonlyMap<string, number>;
type ExportsOf = (file: string) => Exports;

const NO_NAMES: Exports = new Map();

export class Project {
  readonly finder: ModuleFinder;

  constructor(
    readonly api: Api,
    readonly files: ProjectFiles,
    readonly memo: Memo,
  ) {
    this.finder = new ModuleFinder(api, files, memo);
  }

  /** Whether the file uses an API, or imports a name that leads to one. */
  reachesApi(file: string): boolean {
    return this.summary(file).usesApi || wordsFrom(this.linksOf(file), this.exportsOf).length > 0;
  }

  /** One that is past a limit is empty, so that it does not take its importers with it. */
  module(file: string): PythonModule {
    return this.load(file).module;
  }

  /** Throws `LimitError` for a file past a limit. Few files are imported later on, so its statements are not kept. */
  withUnit(file: string, read: (module: PythonModule) => void): void {
    this.memo.briefly("module", file, () => {
      const { module, limit } = this.load(file);
      if (limit) throw limit;
      read(module);
    });
  }

  relevance(module: PythonModule, exportsOf = this.exportsOf): Relevance {
    const loaded = this.load(module.file);
    const imported = wordsFrom(this.link(module.imports, module.file), exportsOf);
    const key = imported.map(({ as, text, distance }) => `${as} ${text} ${distance}`).join();
    if (loaded.latest?.words !== key) {
      const words = [...this.api.words, ...imported];
      const loose = module.hasStarImport() ? words.map((word): Word => ({ ...word, as: "anything" })) : words;
      loaded.latest = { words: key, relevance: new Relevance(module.text, module.outline, loose) };
    }
    return loaded.latest.relevance;
  }

  protected summarize(file: string): Summary {
    const { text, imports } = this.module(file);
    return { usesApi: this.api.isUsedIn(text), imports };
  }

  private summary(file: string): Summary {
    return this.memo.get("summary", file, () => (this.memo.dependOn("text", file), this.summarize(file)));
  }

  private load(file: string): Loaded {
    return this.memo.get("module", file, () => {
      this.memo.dependOn("text", file);
      try {
        return { module: new PythonModule(file, this.files.text(file) ?? "") };
      } catch (error) {
        if (error instanceof LimitError) return { module: new PythonModule(file, ""), limit: error };
        throw error;
      }
    });
  }

  private linksOf(file: string): readonly Link[] {
    return this.memo.get("links", file, () => this.link(this.summary(file).imports, file));
  }

  private link(imports: readonly Import[], importer: string): Link[] {
    // The readers know the wrappers of a framework's own package by name.
    if (this.finder.isInFramework(importer)) return [];
    return imports.flatMap((each): Link[] => {
      const files = this.api.knows(topPackage(each.module)) ? {} : this.finder.filesOf(each, importer);
      if ((files.module ?? files.submodule) !== undefined) return [{ each, ...files }];
      const mayWrap = each.name !== undefined && this.api.readersOfWrapper(`${each.module}.${each.name}`).length > 0;
      return mayWrap ? [{ each, isStrayWrapper: true }] : [];
    });
  }

  private readonly exportsOf: ExportsOf = (file) => {
    if (!this.memo.has("exports", file)) this.settleExportsFrom(file);
    return this.memo.get("exports", file, () => NO_NAMES);
  };

  /** Imports may form circles, so all modules that this one leads to are gone through until none exports more. */
  private settleExportsFrom(start: string): void {
    const importers = new Map<string, string[]>([[start, []]]);
    // The iteration of a map or a set takes in what is added on the way.
    for (const file of importers.keys()) {
      for (const target of targetsOf(this.linksOf(file)))
        if (!this.memo.has("exports", target)) ensure(importers, target, () => []).push(file);
    }
    const found = new Map<string, Exports>();
    const soFar: ExportsOf = (file) => (importers.has(file) ? (found.get(file) ?? NO_NAMES) : this.exportsOf(file));
    const pending = new Set([...importers.keys()].reverse());
    for (const file of pending) {
      pending.delete(file);
      const names = this.namesExportedBy(file, soFar);
      const known = soFar(file);
      const nearer = [...names].filter(([name, distance]) => distance < (known.get(name) ?? Infinity));
      if (nearer.length === 0) continue;
      found.set(file, new Map([...known, ...nearer]));
      for (const importer of importers.get(file) ?? []) pending.add(importer);
    }
    for (const file of importers.keys()) {
      this.memo.get("exports", file, () => {
        for (const target of targetsOf(this.linksOf(file))) this.memo.dependOn("exports", target);
        return found.get(file) ?? NO_NAMES;
      });
    }
  }

  private namesExportedBy(file: string, exportsOf: ExportsOf): Exports {
    const { usesApi } = this.summary(file);
    if (!usesApi && wordsFrom(this.linksOf(file), exportsOf).length === 0) return NO_NAMES;
    const module = this.module(file);
    const imported = wordsFrom(this.link(module.imports, file), exportsOf);
    if (!usesApi && imported.length === 0) return NO_NAMES;
    const { exports } = this.relevance(module, exportsOf);
    return module.hasStarImport()
      ? new Map([...imported.map(({ text, distance = 0 }) => [text, distance] as const), ...exports])
      : exports;
  }
}

function targetsOf(links: readonly Link[]): string[] {
  return [...links.map(({ module }) => module), ...links.map(({ submodule }) => submodule)].filter(
    (file) => file !== undefined,
  );
}

/** The names by which a file can reach what other modules made of the API. */
function wordsFrom(links: readonly Link[], exportsOf: ExportsOf): Word[] {
  const words: Word[] = [];
  for (const { each, module, submodule, isStrayWrapper } of links) {
    const exports = module === undefined ? NO_NAMES : exportsOf(module);
    const distance = isStrayWrapper ? 0 : exports.get(each.name ?? "");
    if (distance !== undefined) {
      words.push({ text: boundName(each), as: "name", distance });
    } else {
      const isWhole = each.name === undefined || each.name === "*";
      const names = isWhole ? exports : submodule === undefined ? NO_NAMES : exportsOf(submodule);
      for (const [text, distance] of names) words.push({ text, as: "attribute", distance });
    }
  }
  return words;
}
