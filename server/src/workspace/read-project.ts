import type { Framework } from "../core/framework";
import type { Registry } from "../core/registry";
import { disk } from "./files/disk";
import { ancestry, canonicalPath, childOf, isWithin } from "./files/paths";
import { readWorkspace } from "./open";
import type { Workspace, WorkspaceOptions } from "./workspace";

/**
 * Reads the paths as a part of their project: the repository that they lie in, or else the working directory. A kernel in
 * `csrc/cuda/` is then held against its definition in `csrc/ops.cpp`. The rest is read only if it could change the answer.
 */
export async function readWithinProject(options: WorkspaceOptions): Promise<Workspace> {
  const workspace = await readWorkspace(options);
  const context = projectAround(options);
  return context !== undefined && mayLackSomething(workspace) ? readWorkspace({ ...options, context }) : workspace;
}

/** As `readWithinProject`, for an answer that any other file may change: a fake is often far from its op's definition. */
export function readWholeProject(options: WorkspaceOptions): Promise<Workspace> {
  return readWorkspace({ ...options, context: projectAround(options) });
}

function projectAround({ fileSystem = disk, root, paths }: WorkspaceOptions): string | undefined {
  const given = paths.map((path) => canonicalPath(path, root));
  const holdsAll = (folder: string) => given.every((path) => isWithin(path, folder));
  const isRepository = (folder: string) => fileSystem.stat(childOf(folder, ".git")) !== undefined;
  const project = [...ancestry(given[0] ?? root)].filter(holdsAll).find(isRepository) ?? canonicalPath(root);
  return holdsAll(project) && !given.includes(project) ? project : undefined;
}

function mayLackSomething(workspace: Workspace): boolean {
  const { frameworks, registry } = workspace;
  const lacksDefinition = frameworks.some(({ topics, naming }) => {
    const [definitions, kernels] = ["definition", "implementation"].map((role) =>
      topics.filter((topic) => topic.role === role),
    );
    const isDefined = (op: string) =>
      definitions?.some((topic) => registry.getAnywhere(topic, op).length > 0) || naming?.isBuiltIn(op, registry);
    return naming && kernels?.some((topic) => !registry.keys(topic).every(isDefined));
  });
  return (
    lacksDefinition ||
    frameworks.some((framework) => usesUnknownOp(framework, registry)) ||
    workspace.findings().length > 0
  );
}

function usesUnknownOp(framework: Framework, registry: Registry): boolean {
  const topic = framework.uses?.topic;
  const all = topic ? registry.keys(topic).flatMap((key) => registry.get(topic, key)) : [];
  return [...new Set(all.map(({ name }) => name))].some((name) => framework.lookUp?.(name, registry).length === 0);
}
