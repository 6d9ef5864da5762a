import { Option, type Command } from "commander";
import type { Change } from "../../core/change";
import { changesAsJson, changesAsMarkdown, changesAsText } from "../../render/changes";
import { Positions } from "../../render/positions";
import { changesBetween } from "../../workspace/changes/compare";
import { outputColors, print } from "../output";
import { addSourceOptions, pathsArgument, readSources, revisionNamed, type SourceOptions } from "../source-options";

const FORMATS = ["text", "markdown", "json"] as const;

interface DiffOptions extends SourceOptions {
  readonly format: (typeof FORMATS)[number];
  readonly failOnBreaking?: boolean;
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command("diff")
    .description("say what changed in ops, schemas and kernels, from a git revision to the working tree")
    .argument("<revision>", "a commit, branch or tag; main... is where this branch left main")
    .addArgument(pathsArgument())
    .addOption(new Option("--format <format>", "the output's format").choices(FORMATS).default("text"))
    .option("--fail-on-breaking", "exit 1 if a call that worked may now fail");
  addSourceOptions(command).action(diff);
}

async function diff(name: string, paths: string[], options: DiffOptions): Promise<void> {
  const workspace = await readSources(paths, { ...options, revision: revisionNamed(name, paths) });
  const after = workspace.frozenRegistry();
  const before = (await workspace.rewind()).registry;
  const changes = changesBetween(workspace.frameworks, { before, after });
  printChanges(changes, `since ${name}`, new Positions(after, process.cwd()), options);
}

/** `range` ends the heading: `since main`. */
function printChanges(changes: readonly Change[], range: string, positions: Positions, options: DiffOptions): void {
  const formats = {
    text: () => changesAsText(changes, range, positions, outputColors()),
    markdown: () => changesAsMarkdown(changes, range, positions),
    json: () => changesAsJson(changes, positions),
  };
  if (options.failOnBreaking && changes.some(({ breaking }) => breaking)) process.exitCode = 1;
  print(formats[options.format]());
}
