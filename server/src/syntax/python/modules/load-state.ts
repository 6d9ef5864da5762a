// Follows the imports of a package in the order that they run, up to one place. It gives up at the first thing that may load a
// compiled library, since from there on any op may be defined.
import { posix } from "node:path";
import type { Span } from "../../../core/span";
import { parseImports, topPackage, type Import } from "../parse/imports";
import { codeIn } from "../parse/lines";
import { ownerOf, type Statement } from "../parse/outline";
import type { PythonModule } from "./module";
import type { Project } from "./project";

const MAY_LOAD = /load_library|LoadLibrary|CDLL|cpp_extension|import_module|importlib|__import__|\bexec\(/;
const PLAIN_PACKAGES = /^(pathlib|glob|json|platform|shutil|threading|numpy)$/;

/** How far the import of a package has got. No compiled library of the workspace is loaded yet. */
export interface LoadState {
  /** The modules that are running, each with the offset that it is at. */
  readonly running: readonly { readonly file: string; readonly offset: number }[];
  /** The modules that those import further down, and that have not run yet. */
  readonly later: readonly string[];
  /** A statement further down in one of them that loads a compiled library. */
  readonly laterLoad?: Span;
}

export function loadStateAt(module: PythonModule, offset: number, project: Project): LoadState | undefined {
  const run = new ImportRun(project, module.file, offset);
  return run.load(module.file) === "arrived" ? run.state() : undefined;
}

type Progress = "finished" | "arrived" | "unknown";

class ImportRun {
  private readonly started = new Set<string>();
  private readonly running: { file: string; offset: number }[] = [];

  constructor(
    private readonly project: Project,
    private readonly goal: string,
    private readonly offset: number,
  ) {}

  /** Imports a module, after the package that it lies in. */
  load(file: string): Progress {
    const folder = posix.dirname(file.replace(/\/__init__\.py$/, ""));
    const init = `${folder}/__init__.py`;
    const ofPackage = init !== file && this.project.finder.fileAt(folder) === init ? this.load(init) : "finished";
    if (ofPackage !== "finished" || this.started.has(file)) return ofPackage;
    this.started.add(file);

    const module = this.project.module(file);
    const frame = { file, offset: 0 };
    const end = file === this.goal ? this.offset : module.text.length;
    const mayLoadAt = module.text.search(MAY_LOAD);
    const reach = (offset: number) => ((frame.offset = offset), mayLoadAt < 0 || offset <= mayLoadAt);
    this.running.push(frame);
    for (const statement of module.outline.imports.filter(({ start }) => start < end)) {
      if (!reach(statement.start)) return "unknown";
      // An import in a function or a branch may run or not, so the order after it is not known.
      if (statement.parent && this.importsOf(statement, module).some((each) => !this.isPlain(each))) {
        if (!ownerOf(statement) && /\bTYPE_CHECKING\b/.test(module.slice(statement.parent.head))) continue;
        return "unknown";
      }
      for (const each of this.importsOf(statement, module).filter((other) => !this.isPlain(other))) {
        const files = this.filesOf(each, file);
        if (files.length === 0) return "unknown";
        for (const target of files) {
          const progress = this.load(target);
          if (progress !== "finished") return progress;
        }
      }
    }
    if (!reach(end)) return "unknown";
    if (file === this.goal) return "arrived";
    this.running.pop();
    return "finished";
  }

  state(): LoadState {
    const later: string[] = [];
    let laterLoad: Span | undefined;
    for (const { file, offset } of this.running) {
      const module = this.project.module(file);
      for (const statement of module.outline.body.filter(({ end }) => end > offset)) {
        const imports = this.importsOf(statement, module).filter((each) => !this.isPlain(each));
        later.push(...imports.flatMap((each) => this.filesOf(each, file)).filter((each) => !this.started.has(each)));
        const isOwn = ({ module: name }: Import) =>
          name.startsWith(".") || topPackage(name) === topPackage(this.project.finder.nameOf(file));
        const loads =
          imports.some((each) => isOwn(each) && this.filesOf(each, file).length === 0) ||
          (statement.keyword === "" && codeIn(module.text, statement.head).includes("load_library("));
        if (loads) laterLoad ??= module.span(statement.head);
      }
    }
    return { running: this.running, later, laterLoad };
  }

  private importsOf({ keyword, head }: Statement, module: PythonModule): Import[] {
    return keyword === "import" || keyword === "from" ? parseImports(module.slice(head)) : [];
  }

  private isPlain({ module }: Import): boolean {
    return this.project.api.knows(topPackage(module)) || PLAIN_PACKAGES.test(topPackage(module));
  }

  /** None for what may be a compiled module: in `from . import _C`, a name that the package has neither as a file nor itself. */
  private filesOf(each: Import, importer: string): string[] {
    const { module, submodule } = this.project.finder.filesOf(each, importer);
    if (submodule !== undefined) return [submodule];
    if (module === undefined) return [];
    const { name } = each;
    const isFromPackage = name !== undefined && name !== "*" && module.endsWith("/__init__.py");
    const binders = isFromPackage ? this.project.module(module).names(undefined).binders.get(name) : undefined;
    return isFromPackage && (!binders || module === importer) ? [] : [module];
  }
}
