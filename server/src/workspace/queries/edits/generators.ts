import { UserError } from "../../../core/errors";
import type { GenerationRequest, Generator } from "../../../core/framework";
import type { Workspace } from "../../workspace";
import { families, lookUpOps, membersOf } from "../ops";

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

const NOUNS = { newOperator: "operator", addKernel: "kernel", addFake: "fake", addAutograd: "backward formula" };

/** Why `generatorsFor` gives none. */
export function refusalOf(workspace: Workspace, command: Generator["command"], name: string): string {
  const [op] = lookUpOps(workspace, name);
  if (!op) return `There is no op named ${name}.`;
  const generators = membersOf(workspace, op.family)
    .flatMap((member) => member.generators ?? [])
    .filter((generator) => generator.command === command);
  if (generators.length === 0) return `${name} is a ${op.family.title} op, and those have no ${NOUNS[command]}.`;
  const [reason] = generators.flatMap((generator) => generator.refusal?.(name, workspace.registry) ?? []);
  return reason ?? `Open the source file that the ${NOUNS[command]} of ${name} should go into.`;
}

export function generatorWithId(workspace: Workspace, id: string): Generator {
  const found = workspace.frameworks.flatMap((framework) => framework.generators ?? []).find((each) => each.id === id);
  if (!found) throw new UserError(`There is no generator named ${id}.`);
  return found;
}
