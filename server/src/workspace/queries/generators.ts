import { UserError } from "../../core/errors";
import type { GenerationRequest, Generator } from "../../core/framework";
import type { Workspace } from "../workspace";
import { families, lookUpOps, membersOf } from "./ops";

/** Those that can serve a command here. For an op, only the generators of its own family are asked. */
export function generatorsFor(
  workspace: Workspace,
  command: Generator["command"],
  request: Omit<GenerationRequest, "answer">,
): Generator[] {
  const { op } = request;
  return families(workspace)
    .filter((family) => op === undefined || lookUpOps(workspace, op, [family]).length > 0)
    .flatMap((family) => membersOf(workspace, family).flatMap((member) => member.generators ?? []))
    .filter((generator) => generator.command === command && generator.applies(request, workspace.registry));
}

export function generatorWithId(workspace: Workspace, id: string): Generator {
  const found = workspace.frameworks.flatMap((framework) => framework.generators ?? []).find((each) => each.id === id);
  if (!found) throw new UserError(`There is no generator named ${id}.`);
  return found;
}
