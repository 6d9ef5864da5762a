import { posix } from "node:path";
import { ensure, unique } from "../../../core/collections";
import type { Flow } from "../../../core/scope";
import { parseImports } from "../parse/imports";
import type { PythonModule } from "./module";
import { countBefore, ownerOf, pathOf, type Statement } from "../parse/outline";
import type { Project } from "./project";

const RUN_AS_SCRIPT = /^if\s*\(?__name__\s*==\s*["']__main__["']/;

/** The files that have run by an offset of a module: its imports so far, and what its package loaded before it. */
export function importsBefore(module: PythonModule, project: Project): (offset: number) => readonly string[] {
  const lists = new Map<number, string[]>();
  let own: ReturnType<typeof importsOf> | undefined;
  return (offset) => {
    const imports = (own ??= importsOf(module, project));
    const count = countBefore(imports, offset);
    return ensure(lists, count, () => {
      const files = [...earlierInPackage(module.file, project), ...imports.slice(0, count).map(({ file }) => file)];
      return unique(files).filter((file) => file !== module.file);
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
    const importer = project.module(init);
    const imports = importsOf(importer, project, isInArm).filter(({ file }) => leading.includes(file));
    const isOnlyWay = () => importsOf(importer, project).filter(({ file }) => leading.includes(file)).length === 1;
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

function isInArm(statement: Statement): boolean {
  return statement.parent !== undefined;
}

function earlierInPackage(file: string, project: Project): string[] {
  const init = project.finder.fileAt(posix.dirname(file));
  if (init === undefined || init === file) return [];
  const siblings = importsOf(project.module(init), project).map((each) => each.file);
  const position = siblings.indexOf(file);
  return position < 0 ? [init, ...siblings] : siblings.slice(0, position).filter((each) => each !== init);
}

function importsOf(module: PythonModule, project: Project, counts: (statement: Statement) => boolean = () => true) {
  return module.outline.imports.flatMap((statement) => {
    if (ownerOf(statement) || !counts(statement)) return [];
    const files = parseImports(module.slice(statement.head)).flatMap((each) => {
      const found = project.finder.filesOf(each, module.file);
      return found.submodule ?? found.module ?? [];
    });
    return unique(files).map((file) => ({ start: statement.start, statement, file }));
  });
}
