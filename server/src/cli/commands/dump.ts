import type { Command } from "commander";
import type { Locate } from "../../core/framework";
import { versionedJson } from "../../render/json";
import { print } from "../output";
import { addSourceOptions, pathsArgument, positionsIn, readSources, type SourceOptions } from "../source-options";

export function addDumpCommand(program: Command): void {
  const command = program
    .command("dump")
    .description("print every op that the files define or register for, as JSON")
    .addArgument(pathsArgument());
  addSourceOptions(command).action(dump);
}

async function dump(paths: string[], options: SourceOptions): Promise<void> {
  const workspace = await readSources(paths, { configuration: "default", ...options });
  const positions = positionsIn(workspace);
  const locate: Locate = ({ span, scope }) => {
    if (scope.role === "catalog") return { file: null, line: null };
    const { file, line } = positions.place(span.file, span.start);
    return { file, line };
  };
  const fields = workspace.frameworks.map(
    (framework) => [framework.id, framework.dump?.(workspace.registry, locate)] as const,
  );
  print(versionedJson(Object.fromEntries(fields)));
}
