import { definitions, fallbacks, kernels } from "../../../../../server/src/frameworks/torch/model/facts";
import { openFixture } from "../../../../support/fixture";

/** Each registration in a line: a schema, or `op key kernel`. Then the reasons for what was not read. */
export function registrationsIn(workspace): string[] {
  const all = (topic) => workspace.registry.keys(topic).flatMap((key) => workspace.registry.get(topic, key));
  return [
    ...all(definitions).map(({ op, schema }) => schema ?? `${op}(?)`),
    ...all(kernels).flatMap(({ op, key, kernel, implied }) => (implied ? [] : [`${op} ${key} ${kernel}`])),
    ...all(fallbacks).map(({ key, kernel }) => `fallback ${key} ${kernel}`),
    ...workspace.unread().map(({ reason }) => `unread: ${reason}`),
  ];
}

export async function registrations(fixture, options = {}) {
  return registrationsIn((await openFixture(fixture, options)).workspace);
}

/** A fixture of one module that imports torch. */
export function module(code: string, name = "ops.py"): string {
  const indent = /^ *(?=\S)/m.exec(code)![0];
  return `${indent}//- ${name}\n${indent}import torch\n${code.replace(/^\n/, "")}`;
}
