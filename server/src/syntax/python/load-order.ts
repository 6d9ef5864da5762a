import { posix } from "node:path";
import { ensure, unique } from "../../core/collections";
import { parseImports } from "./imports";
import type { PythonModule } from "./module";
import { countBefore, ownerOf } from "./outline";
import type { Project } from "./project";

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

function earlierInPackage(file: string, project: Project): string[] {
  const init = project.fileAt(posix.dirname(file));
  if (init === undefined || init === file) return [];
  const siblings = importsOf(project.module(init), project).map((each) => each.file);
  const position = siblings.indexOf(file);
  return position < 0 ? [init, ...siblings] : siblings.slice(0, position).filter((each) => each !== init);
}

function importsOf(module: PythonModule, project: Project): { start: number; file: string }[] {
  return module.outline.all.flatMap((statement) => {
    if ((statement.keyword !== "import" && statement.keyword !== "from") || ownerOf(statement)) return [];
    const files = parseImports(module.slice(statement.head)).flatMap((each) => {
      const found = project.filesOf(each, module.file);
      return found.submodule ?? found.module ?? [];
    });
    return unique(files).map((file) => ({ start: statement.start, file }));
  });
}
