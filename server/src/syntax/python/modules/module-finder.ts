import { posix } from "node:path";
import { firstNotBefore } from "../../../core/collections";
import { nearestPath, type FileAccess } from "../../../core/files";
import type { Api } from "../api";
import { topPackage, type Import } from "../parse/imports";
import type { Key, Memo } from "./memo";

/** A module or package. `path` has no extension, and may name a folder without `__init__.py`. */
interface Location {
  readonly name: string;
  readonly path?: string;
}

/** Says where an import leads. `sys.path` is not known without running the program, so the nearest module that fits wins. */
export class ModuleFinder {
  constructor(
    private readonly api: Api,
    private readonly files: FileAccess,
    private readonly memo: Memo,
    /** Such a file may import by its bare name a module that lies inside a package. */
    private readonly changesSysPath: (file: string) => boolean,
  ) {}

  /** The memo's keys that a change of this file outdates. */
  static keysOf(file: string, appearedOrWent: boolean): Key[] {
    const stem = posix.basename(file.replace(/(\/__init__)?\.py$/, ""));
    const text = { kind: "text", name: file };
    return appearedOrWent ? [text, { kind: "exists", name: file }, { kind: "named", name: stem }] : [text];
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
      const path = relativePath(importer, module, dots);
      const qualified = this.nameOf(`${path}.py`);
      return { name: qualified, path: this.api.packages.has(qualified) ? undefined : path };
    }
    const top = topPackage(module);
    const isOwnTree = () => name !== undefined && top !== module && this.packageOf(posix.dirname(importer)) === top;
    if (this.api.knows(top) && !isOwnTree()) return { name: module };
    const root =
      this.rootOf(module, importer) ?? (name === undefined ? name : this.rootOf(`${module}.${name}`, importer));
    return { name: module, path: root === undefined ? root : `${root}/${module.replaceAll(".", "/")}` };
  }

  /** The module that an import runs, and the one that it may name inside that. */
  filesOf(each: Import, importer: string): { module?: string; submodule?: string } {
    const { path } = this.locate(each, importer);
    if (path === undefined) return {};
    const module = this.fileAt(path);
    const isPackage = module === undefined || module.endsWith("/__init__.py");
    return { module, submodule: isPackage && each.name ? this.fileAt(`${path}/${each.name}`) : undefined };
  }

  /** Whether the file is a part of a framework's own package. */
  isInFramework(file: string): boolean {
    return this.api.packages.has(this.packageOf(posix.dirname(file)));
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
  private rootOf(module: string, importer: string): string | undefined {
    const folder = posix.dirname(importer);
    const { all, outsidePackages } = this.rootsOf(module);
    if (all[firstNotBefore(all, `${folder}/`)] === `${folder}/`) return folder;
    const mayBeInside = outsidePackages.length === 0 && all.length > 0 && this.changesSysPath(importer);
    const nearest = nearestPath(mayBeInside ? all : outsidePackages, folder);
    if (nearest !== undefined) return nearest.slice(0, -1);
    // The importer's own package may reach beyond the files that were given.
    const own = this.memo.get("own", folder, () => this.rootAbove(`${folder}/module`));
    const inOwn = `${folder}/`.startsWith(`${own}/${topPackage(module)}/`);
    return inOwn && this.fileAt(`${own}/${module.replaceAll(".", "/")}`) !== undefined ? own : undefined;
  }

  /** The folders that have the module, sorted, each with a final slash. */
  private rootsOf(module: string): Record<"all" | "outsidePackages", readonly string[]> {
    return this.memo.get("roots", module, () => {
      const relative = module.replaceAll(".", "/");
      this.memo.dependOn("named", posix.basename(relative));
      const suffixes = [`${relative}/__init__.py`, `${relative}.py`];
      const all = suffixes
        .flatMap((suffix) => this.files.withSuffix(suffix).map((file) => file.slice(0, -suffix.length)))
        .filter((root) => !this.wrapsNamesake(root, module))
        .sort();
      return { all, outsidePackages: all.filter((root) => !this.isPackage(root.slice(0, -1))) };
    });
  }

  /** A package's `utils/triton.py` that imports `triton` shows that this name means an installed package, not that file. */
  private wrapsNamesake(root: string, module: string): boolean {
    const file = `${root}${module}.py`;
    if (module.includes(".") || !this.isPackage(root.slice(0, -1))) return false;
    this.memo.dependOn("text", file);
    return new RegExp(String.raw` ${module}\b(?<=^[ \t]*(from|import) +${module})`, "m").test(
      this.files.text(file) ?? "",
    );
  }
}

/** For `..a.b`, without an extension. */
function relativePath(importer: string, module: string, dots: number): string {
  let folder = importer;
  for (let up = 0; up < dots; up++) folder = folder.slice(0, Math.max(0, folder.lastIndexOf("/")));
  return dots === module.length ? folder : `${folder}/${module.slice(dots).replaceAll(".", "/")}`;
}
