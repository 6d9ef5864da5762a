// The Python files of a workspace as modules. A module is read for the statements that hold a reader's words, or a name
// that it imports and that leads to one: if `helpers.py` defines `add_op` around `lib.define(…)`, it exports `add_op`.
import { LimitError } from "../../../core/errors";
import type { ProjectFiles } from "../../../core/files";
import type { Api } from "../api";
import { boundName, topPackage, type Import } from "../parse/imports";
import { countBefore, type Range } from "../parse/outline";
import { Handles, rootHandles, spellingsOf } from "../uses/handles";
import type { Clues } from "./clues";
import { ImportClosure, NO_NAMES, type Exports, type ExportsOf } from "./import-closure";
import type { Memo } from "./memo";
import { PythonModule } from "./module";
import { ModuleFinder } from "./module-finder";
import { Relevance, type Word } from "./relevance";

export interface Summary {
  /** It has one of some reader's `markers`. */
  readonly usesApi: boolean;
  /** The handles, `makers` and runners such as `torch.compile` that it spells, be it in a comment. */
  readonly roots: readonly string[];
  readonly makers: readonly string[];
  readonly runners: readonly string[];
  readonly changesSysPath: boolean;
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

export class Project {
  readonly finder: ModuleFinder;
  /** The names that lead to a registration, each with its `Word.distance`. */
  private readonly exportsOf: ExportsOf;
  private readonly handlesExportedBy: ExportsOf;

  constructor(
    readonly api: Api,
    readonly files: ProjectFiles,
    readonly memo: Memo,
  ) {
    this.finder = new ModuleFinder(api, files, memo, (file) => this.summary(file).changesSysPath);
    const importedBy = (file: string) => targetsOf(this.linksOf(file));
    this.exportsOf = new ImportClosure("exports", memo, importedBy, this.namesExportedBy.bind(this)).exportsOf;
    this.handlesExportedBy = new ImportClosure("handles", memo, importedBy, this.globalHandles.bind(this)).exportsOf;
  }

  /** Whether the file may have a use of an op, or run a function that has. */
  reachesOps(file: string): boolean {
    if (this.hasOwnHandles(file) || (this.summary(file).runners.length > 0 && this.importsFromWorkspace(file)))
      return true;
    return handlesFrom(this.linksOf(file), this.handlesExportedBy).length > 0;
  }

  importsFromWorkspace(file: string): boolean {
    return targetsOf(this.linksOf(file)).length > 0;
  }

  handlesOf(module: PythonModule, exportsOf = this.handlesExportedBy): Handles {
    const imported = handlesFrom(this.exactLinksOf(module), exportsOf);
    const { roots, makers } = this.summary(module.file);
    const own = rootHandles(this.api, module.imports).filter((name) => roots.includes(name));
    return new Handles(module, [...own, ...imported], makers);
  }

  /** How the module spells the runners that it has. */
  runnersOf(module: PythonModule): string[] {
    const { runners } = this.summary(module.file);
    return runners.length > 0
      ? spellingsOf(this.api.runners, module.imports).filter((name) => runners.includes(name))
      : [];
  }

  /** Whether a part of a module mentions a handle. */
  mayUseOps(module: PythonModule, { start, end }: Range): boolean {
    const mentions = this.memo.get("mentions", module.file, () => {
      this.memo.dependOn("text", module.file);
      return [...this.handlesOf(module).mentions.values()]
        .flat()
        .sort((a, b) => a - b)
        .map((offset) => ({ start: offset }));
    });
    return countBefore(mentions, start) < countBefore(mentions, end);
  }

  /** The workspace's files that an import leads to. */
  filesImported(each: Import, importer: string): Pick<Link, "module" | "submodule"> | undefined {
    return this.link([each], importer)[0];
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
    const imported = wordsFrom(this.exactLinksOf(module), exportsOf);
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
    return this.summaryOf(this.api.clues.in(text), imports);
  }

  protected summaryOf(clues: Clues, imports: readonly Import[]): Summary {
    const has = (name: string) => clues.has(name);
    return {
      usesApi: clues.usesApi(),
      imports,
      roots: rootHandles(this.api, imports).filter(has),
      makers: clues.makers(),
      runners: spellingsOf(this.api.runners, imports).filter(has),
      changesSysPath: clues.changesSysPath,
    };
  }

  private hasOwnHandles(file: string): boolean {
    const { roots, makers } = this.summary(file);
    return roots.length + makers.length > 0;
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

  /** Without what only looks like an import, in a comment or a string. */
  private exactLinksOf(module: PythonModule): readonly Link[] {
    const { file } = module;
    return this.memo.get(
      "exact links",
      file,
      () => (this.memo.dependOn("text", file), this.link(module.imports, file)),
    );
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

  private namesExportedBy(file: string, exportsOf: ExportsOf): Exports {
    const { usesApi } = this.summary(file);
    if (!usesApi && wordsFrom(this.linksOf(file), exportsOf).length === 0) return NO_NAMES;
    const module = this.module(file);
    const imported = wordsFrom(this.exactLinksOf(module), exportsOf);
    if (!usesApi && imported.length === 0) return NO_NAMES;
    const { exports } = this.relevance(module, exportsOf);
    const passedOn = module.hasStarImport()
      ? imported
      : imported.filter(({ text, as }) => as === "name" && text.includes("."));
    return new Map([...passedOn.map(({ text, distance = 0 }) => [text, distance] as const), ...exports]);
  }

  /** What a module imports, it offers too. A package also offers its modules' handles, as in `ops.scale`. */
  private globalHandles(file: string, exportsOf: ExportsOf): Exports {
    const imported = handlesFrom(this.linksOf(file), exportsOf);
    if (!this.hasOwnHandles(file) && imported.length === 0) return NO_NAMES;
    return this.memo.briefly("module", file, () => {
      const module = this.module(file);
      const mostParts = file.endsWith("/__init__.py") ? 2 : 1;
      const passedOn = [
        ...rootHandles(this.api, module.imports).filter((name) => !name.includes(".")),
        ...handlesFrom(this.exactLinksOf(module), exportsOf).filter((name) => name.split(".").length <= mostParts),
      ];
      return new Map([...passedOn, ...this.handlesOf(module, exportsOf).globals].map((name) => [name, 0]));
    });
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
      for (const [text, distance] of isWhole ? NO_NAMES : exports)
        if (topPackage(text) === each.name)
          words.push({ text: boundName(each) + text.slice(each.name.length), as: "name", distance });
    }
  }
  return words;
}

/** The dotted names by which a file can reach the handles of other modules. */
function handlesFrom(links: readonly Link[], exportsOf: ExportsOf): string[] {
  const handles: string[] = [];
  for (const { each, module, submodule } of links) {
    const { name, alias } = each;
    for (const handle of module === undefined ? [] : exportsOf(module).keys()) {
      if (name === undefined) handles.push(`${alias ?? each.module}.${handle}`);
      else if (name === "*") handles.push(handle);
      else if (topPackage(handle) === name) handles.push(boundName(each) + handle.slice(name.length));
    }
    for (const handle of submodule === undefined ? [] : exportsOf(submodule).keys())
      handles.push(`${boundName(each)}.${handle}`);
  }
  return handles;
}
