// The build defines `TORCH_EXTENSION_NAME`, which many projects use as their namespace, anew for each library that it makes.
import { posix } from "node:path";
import { groupBy, unique } from "../../../../core/collections";
import type { Topic } from "../../../../core/fact";
import type { ProjectFiles, TextQuery } from "../../../../core/files";
import { isCpp } from "../../../../syntax/cpp/file-names";
import type { BuildDefines } from "../../../../syntax/cpp/reader";
import { definitions, kernels, libraries } from "../../model/facts";
import { splitOpName } from "../../model/op-name";
import { nameInBuildFiles } from "./build-files";

const MACRO = "TORCH_EXTENSION_NAME";
const PACKAGE_MARKERS = ["build.toml", "setup.py", "pyproject.toml"];
const PYTORCHS_OWN = /^(aten|prims?|c10d|_?quantized|_c10d_functional|inductor|higher_order)$/;

const CALLS: TextQuery = { isWanted: (file) => file.endsWith(".py"), pattern: /\btorch\.ops\.(\w+)\.(\w+)/g };
const DEFINING_LIBRARIES: TextQuery = {
  isWanted: (file) => isCpp(file) || file.endsWith(".py"),
  pattern: /TORCH_LIBRARY\(\s*(\w+)|Library\(\s*["'](\w+)["'],\s*["']DEF/g,
};

/** Names the macro for a file whose facts have it for a namespace: by the build file, by its callers, or by its package. */
export function extensionDefines(
  file: string,
  facts: readonly { topic: Topic; key: string }[],
  files: ProjectFiles,
): BuildDefines | undefined {
  if (!facts.some(({ topic, key }) => topic === libraries && key.includes(MACRO))) return undefined;
  const folders = foldersAbove(file, files.root);
  const home = packageOf(file, files);
  const [written] = folders
    .slice(0, home === undefined ? undefined : folders.indexOf(home) + 1)
    .flatMap((folder) => nameInBuildFiles(file, folder, files) ?? []);
  const ops = facts
    .filter(({ topic }) => topic === definitions || topic === kernels)
    .map(({ key }) => splitOpName(key));
  const name =
    written ??
    nameFromCallers(
      ops.filter(({ namespace }) => namespace === MACRO).map((op) => op.name),
      home,
      files,
    ) ??
    placeholderFor(file, files);
  return name === MACRO ? undefined : { [MACRO]: name };
}

/** What stands for the namespace where it is not known. Each package of a repository has its own. */
export function placeholderFor(file: string, files: ProjectFiles): string {
  const home = packageOf(file, files);
  return home === undefined ? MACRO : `${MACRO}_${posix.relative(files.root, home).replace(/\W/g, "_")}`;
}

/** The one namespace under which Python calls at least half of these ops, unless a library of that name is written out. */
function nameFromCallers(ops: readonly string[], home: string | undefined, files: ProjectFiles): string | undefined {
  const own = new Set(ops);
  const calls = files
    .search(CALLS)
    .filter(
      ({ file, groups: [namespace = "", op = ""] }) =>
        own.has(op) && !PYTORCHS_OWN.test(namespace) && (home === undefined || file.startsWith(`${home}/`)),
    );
  const counts = [...groupBy(calls, ({ groups: [namespace] }) => namespace)].map(([namespace, same]) => ({
    namespace,
    called: unique(same.map(({ groups: [, op] }) => op)).length,
  }));
  const [best, second] = counts.sort((a, b) => b.called - a.called);
  if (!best || 2 * best.called < own.size || best.called === second?.called) return undefined;
  const isTaken = files.search(DEFINING_LIBRARIES).some(({ groups }) => groups.some((name) => name === best.namespace));
  return isTaken ? undefined : best.namespace;
}

/** The nearest folder below the root that is built by itself. */
function packageOf(file: string, files: ProjectFiles): string | undefined {
  const isPackage = (folder: string) => PACKAGE_MARKERS.some((name) => files.exists(`${folder}/${name}`));
  return foldersAbove(file, files.root).find((folder) => folder !== files.root && isPackage(folder));
}

/** Nearest first, up to the root. */
function foldersAbove(file: string, root: string): string[] {
  const folder = posix.dirname(file);
  return folder === root || folder.startsWith(`${root}/`) ? [folder, ...foldersAbove(folder, root)] : [];
}
