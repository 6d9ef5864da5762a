import { openFixture } from "../../support/fixture";

/** For each call, of an op with these schemas in the namespace `calls`, whether it has an error or a warning. */
export async function refusedCalls(cases: { schemas: string[]; call: string }[]): Promise<boolean[]> {
  const definitions = cases.flatMap(({ schemas }) => schemas.map((schema) => `m.def(${JSON.stringify(schema)});\n`));
  const model = `import torch\ndef run(x):\n${cases.map(({ call }) => `    ${call}\n`).join("")}`;
  const { workspace } = await openFixture({
    "ops.cpp": `TORCH_LIBRARY(calls, m) {\n${definitions.join("")}}\n`,
    "model.py": model,
  });
  const lines = workspace
    .findings()
    .filter(({ span, severity }) => span.file.endsWith("model.py") && severity !== "hint")
    .map(({ span }) => model.slice(0, span.start).split("\n").length);
  return cases.map((_, at) => lines.includes(at + 3));
}
