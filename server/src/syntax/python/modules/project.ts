import { posix } from "node:path";
import { ensure } from "../../../core/collections";
import { LimitError } from "../../../core/errors";
import type { FileAccess } from "../../../core/files";
import type { Api } from "../api";
import { boundName, scanImports, topPackage, type Import } from "../parse/imports";
import type { Key, Memo } from "./memo";
import { PythonModule } from "./module";
import { Relevance, type Word } from "../prefilter/relevance";

/** How many modules a wrapper is followed through on its way from the API to the file that calls it. */
const MAX_IMPORT_DEPTH = 4;
/** A larger module that never names a framework is not searched for wrappers of wrappers. */
const SMALL_MODULE_BYTES = 4096;
const NO_NAMES: ReadonlyMap<string, number> = new Map();

interface SourceFiles extends FileAccess {
  bytes(file: string): Buffer | undefined;
}

/** A module or package. `path` has no extension, and may name a folder without `__init__.py`. */
interface Location {
  readonly name: string;
  readonly path?: string;
}

interface Summary {
  readonly usesApi: boolean;
  readonly mayWrap: boolean;
  readonly imports: readonly Import[];
  readonly limit?: LimitError;
}

/** The Python files as modules: where an import leads, and which names in a module may lead to a registration. */
export class Project {
  constructor(
    readonly api: Api,
    private readonly files: SourceFiles,
    private readonly memo: Memo,
  ) {}

  /** The memo's keys that a change of this file outdates. */
  static keysOf(file: string, appearedOrWent: boolean): Key[] {
    const stem = posix.basename(file.replace(/(\/__init__)?\.py$/, ""));
    const text = { kind: "text", name: file };
    return appearedOrWent ? [text, { kind: "exists", name: file }, { kind: "named", name: stem }] : [text];
  }

  /** Whether the file may register something, judged without decoding it. */
  isWorthReading(file: string): boolean {
    const { usesApi, limit } = this.summary(file);
    if (limit) throw limit;
    return usesApi || this.importedWords(file, MAX_IMPORT_DEPTH).length > 0;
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

  relevance(module: PythonModule, depth = MAX_IMPORT_DEPTH): Relevance {
    const imported = this.importedWords(module.file, depth);
    const { relevances } = this.load(module.file);
    const key = imported.map(({ as, text, distance }) => `${as} ${text} ${distance}`).join();
    if (relevances.size > MAX_IMPORT_DEPTH) relevances.clear();
    return ensure(relevances, key, () => {
      const words = [...this.api.words, ...imported];
      const loose = module.hasStarImport() ? words.map((word): Word => ({ ...word, as: "anything" })) : words;
      return new Relevance(module.text, module.outline, loose);
    });
  }

  fileAt(path: string): string | undefined {
    return this.memo.get("file", path, () => [`${path}/__init__.py`, `${path}.py`].find((file) => this.exists(file)));
  }

  /** The dotted name that the packages around a file give it. */
  nameOf(file: string): string {
    return this.memo.get("name", file, () => {
      const path = file.replace(/(\/__init__)?\.py$/, "");
      return posix.relative(this.rootAbove(path), path).replaceAll("/", ".");
    });
  }

  /** Where the module of an import is. A framework's own modules are looked into only from within its tree. */
  locate({ module, name }: Import, importer: string): Location {
    const dots = module.search(/[^.]|$/);
    if (dots > 0) {
      const path = posix.join(importer, "../".repeat(dots), module.slice(dots).replaceAll(".", "/")).replace(/\/$/, "");
      const qualified = this.nameOf(`${path}.py`);
      return { name: qualified, path: this.api.packages.has(qualified) ? undefined : path };
    }
    const top = topPackage(module);
    const isOwnTree = () => name !== undefined && top !== module && this.packageOf(posix.dirname(importer)) === top;
    if (this.api.knows(top) && !isOwnTree()) return { name: module };
    const folder = posix.dirname(importer);
    const root = this.rootOf(module, folder) ?? (name === undefined ? name : this.rootOf(`${module}.${name}`, folder));
    return { name: module, path: root === undefined ? root : posix.join(root, module.replaceAll(".", "/")) };
  }

  /** The module that an import runs, and the one that it may name inside that. */
  filesOf(each: Import, importer: string): { module?: string; submodule?: string } {
    const { path } = this.locate(each, importer);
    if (path === undefined) return {};
    const module = this.fileAt(path);
    const isPackage = module === undefined || module.endsWith("/__init__.py");
    return { module, submodule: isPackage && each.name ? this.fileAt(`${path}/${each.name}`) : undefined };
  }

  private load(file: string): { module: PythonModule; relevances: Map<string, Relevance>; limit?: LimitError } {
    return this.memo.get("module", file, () => {
      this.memo.dependOn("text", file);
      try {
        return { module: new PythonModule(file, this.files.text(file) ?? ""), relevances: new Map() };
      } catch (error) {
        if (error instanceof LimitError)
          return { module: new PythonModule(file, ""), relevances: new Map(), limit: error };
        throw error;
      }
    });
  }

  private exists(file: string): boolean {
    return this.memo.get("exists", file, () => this.files.exists(file));
  }

  private isPackage(folder: string): boolean {
    return this.memo.get("is package", folder, () => this.exists(`${folder}/__init__.py`));
  }

  private rootAbove(path: string): string {
    const folder = posix.dirname(path);
    return folder !== path && this.isPackage(folder) ? this.rootAbove(folder) : folder;
  }

  /** The top-level package that a folder is part of. Empty where it is no package. */
  private packageOf(folder: string): string {
    return this.memo.get("package", folder, () =>
      this.isPackage(folder) ? topPackage(this.nameOf(`${folder}.py`)) : "",
    );
  }

  /** The folder that must be on `sys.path` for the import to work: the nearest one that has the module. */
  private rootOf(module: string, folder: string): string | undefined {
    const roots = this.memo.get("roots", module, () => {
      const relative = module.replaceAll(".", "/");
      this.memo.dependOn("named", posix.basename(relative));
      const suffixes = [`${relative}/__init__.py`, `${relative}.py`];
      return suffixes.flatMap((suffix) =>
        this.files.withSuffix(suffix).map((file) => file.slice(0, -suffix.length - 1)),
      );
    });
    let nearest: string | undefined;
    for (const root of roots) {
      if (root !== folder && this.isPackage(root)) continue;
      if (nearest === undefined || distance(folder, root) < distance(folder, nearest)) nearest = root;
    }
    if (nearest !== undefined) return nearest;
    // The importer's own package may reach beyond the files that were given.
    const own = this.memo.get("own", folder, () => this.rootAbove(`${folder}/module`));
    const inOwn = `${folder}/`.startsWith(`${own}/${topPackage(module)}/`);
    return inOwn && this.fileAt(`${own}/${module.replaceAll(".", "/")}`) !== undefined ? own : undefined;
  }

  private summary(file: string): Summary {
    return this.memo.get("summary", file, () => {
      this.memo.dependOn("text", file);
      try {
        const bytes = this.files.bytes(file) ?? Buffer.alloc(0);
        const mentionsApi = this.api.isMentionedIn(bytes);
        // The framework's own package uses its API everywhere, and following that would cost the whole tree.
        const isOwnTree = this.api.packages.has(this.packageOf(posix.dirname(file)));
        return {
          // A method of an imported op, as in `scale.register_fake`, needs no import of the framework.
          usesApi: (mentionsApi || bytes.includes(".register_")) && this.api.isUsedIn(bytes),
          mayWrap: mentionsApi || bytes.length <= SMALL_MODULE_BYTES || file.endsWith("/__init__.py"),
          imports: isOwnTree ? [] : scanImports(bytes).filter(({ module }) => !this.api.knows(topPackage(module))),
        };
      } catch (error) {
        if (error instanceof LimitError) return { usesApi: false, mayWrap: false, imports: [], limit: error };
        throw error;
      }
    });
  }

  /** The names by which a file can reach what other modules made of the API. */
  private importedWords(file: string, depth: number): Word[] {
    if (depth === 0) return [];
    const targets = this.memo.get("targets", file, () =>
      this.summary(file).imports.flatMap((each) => {
        const { module, submodule } = this.filesOf(each, file);
        return (module ?? submodule) === undefined ? [] : [{ each, module, submodule }];
      }),
    );
    const words: Word[] = [];
    for (const { each, module, submodule } of targets) {
      const exports = this.exportsOf(module, depth - 1);
      const distance = exports.get(each.name ?? "");
      if (distance !== undefined) {
        words.push({ text: boundName(each), as: "name", distance });
        continue;
      }
      const names = each.name === undefined || each.name === "*" ? exports : this.exportsOf(submodule, depth - 1);
      for (const [text, distance] of names) words.push({ text, as: "attribute", distance });
    }
    return words;
  }

  private exportsOf(file: string | undefined, depth: number): ReadonlyMap<string, number> {
    if (file === undefined) return NO_NAMES;
    return this.memo.get(`exports at ${depth}`, file, () => {
      const { usesApi, mayWrap } = this.summary(file);
      const imported = mayWrap ? this.importedWords(file, depth) : [];
      if (!usesApi && imported.length === 0) return NO_NAMES;
      const module = this.module(file);
      const { exports } = this.relevance(module, depth);
      if (!module.hasStarImport()) return exports;
      return new Map([...imported.map(({ text, distance = 0 }) => [text, distance] as const), ...exports]);
    });
  }
}

/** Steps up from `from` count for far more than steps down to `to`. */
function distance(from: string, to: string): number {
  const steps = posix.relative(from, to).split("/").filter(Boolean);
  return steps.length + 100 * steps.filter((step) => step === "..").length;
}
