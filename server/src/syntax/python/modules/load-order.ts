import { posix } from "node:path";
import { ensure, unique } from "../../../core/collections";
import type { Flow } from "../../../core/scope";
import { parseImports } from "../parse/imports";
import type { PythonModule } from "./module";
import { countBefore, ownerOf, pathOf, type Statement } from "../parse/outline";
import type { Project } from "./project";

const RUN_AS_SCRIPT = /^if\s*\(?__name__\s*==\s*["']__main__["']/;

interface LoadTimeImports {
  readonly all: readonly { readonly start: number; readonly statement: Statement; readonly file: string }[];
  readonly inArms: LoadTimeImports["all"];
  /** Each once, and where it stands among them. */
  readonly files: readonly string[];
  readonly positions: ReadonlyMap<string, number>;
}

const NO_IMPORTS: LoadTimeImports = { all: [], inArms: [], files: [], positions: new Map() };

/** The files that have run by an offset of a module: its imports so far, and what its package loaded before it. */
export function importsBefore(
  module: PythonModule,
  project: Project,
): (offset: number) => Pick<Flow, "after" | "afterInPackage"> {
  const flows = new Map<number, Pick<Flow, "after" | "afterInPackage">>();
  return (offset) => {
    const { all } = importsAtLoad(module.file, project);
    const count = countBefore(all, offset);
    return ensure(flows, count, () => {
      const init = project.finder.fileAt(posix.dirname(module.file));
      const { files, positions } =
        init === undefined || init === module.file ? NO_IMPORTS : importsAtLoad(init, project);
      const position = positions.get(module.file);
      const own = all.slice(0, count).map(({ file }) => file);
      const after = unique(init !== undefined && position === undefined ? [init, ...own] : own).filter(
        (file) => file !== module.file,
      );
      return {
        after: after.length > 0 ? after : undefined,
        afterInPackage: files.length > 0 ? { files, count: position ?? files.length } : undefined,
      };
    });
  };
}

/** A script runs instead of any other, and a module that its package imports in one arm instead of those in another. */
export function alternativesOf(module: PythonModule, project: Project): Flow["alternatives"] {
  const options = new Map<string, string>();
  const importsScript = () => importsOf(module, project).some(({ file }) => isScript(project.module(file)));
  if (isScript(module) && !importsScript()) options.set("script", module.file);

  const leading = [module.file];
  for (let folder = posix.dirname(module.file); folder !== posix.dirname(folder); folder = posix.dirname(folder)) {
    const init = `${folder}/__init__.py`;
    if (project.finder.fileAt(folder) !== init) break;
    const { all, inArms } = importsAtLoad(init, project);
    const imports = inArms.filter(({ file }) => leading.includes(file));
    const isOnlyWay = () => all.filter(({ file }) => leading.includes(file)).length === 1;
    for (let arm = imports[0] && isOnlyWay() ? imports[0].statement.parent : undefined; arm; arm = arm.parent) {
      if (arm.arms && arm.keyword !== "finally") options.set(`${init}:${arm.arms[0]?.start}`, String(pathOf(arm)));
    }
    leading.push(init);
  }
  return options.size > 0 ? Object.fromEntries(options) : undefined;
}

function isScript(module: PythonModule): boolean {
  return module.outline.body.some(({ keyword, head }) => keyword === "if" && RUN_AS_SCRIPT.test(module.slice(head)));
}

/** Kept, since each module of a package asks for those of its `__init__.py`. */
function importsAtLoad(file: string, project: Project): LoadTimeImports {
  return project.memo.get("imports at load", file, () => {
    const all = importsOf(project.module(file), project);
    const files = unique(all.map((each) => each.file)).filter((other) => other !== file);
    const inArms = all.filter(({ statement }) => statement.parent !== undefined);
    return { all, inArms, files, positions: new Map(files.map((each, position) => [each, position])) };
  });
}

function importsOf(module: PythonModule, project: Project) {
  return module.outline.imports.flatMap((statement) => {
    if (ownerOf(statement)) return [];
    const files = parseImports(module.slice(statement.head)).flatMap((each) => {
      const found = project.finder.filesOf(each, module.file);
      return found.submodule ?? found.module ?? [];
    });
    return unique(files).map((file) => ({ start: statement.start, statement, file }));
  });
}
