import { Option, type Command } from "commander";
import { readinessAsJson, readinessAsMarkdown, readinessAsText } from "../../render/readiness";
import { readWholeProject } from "../../workspace/read-project";
import { readinessOf } from "../../workspace/queries/readiness";
import { outputColors, print } from "../output";
import { addSourceOptions, pathsArgument, positionsIn, readSources, type SourceOptions } from "../source-options";

const FORMATS = ["text", "markdown", "json"] as const;

interface ReadinessOptions extends SourceOptions {
  readonly format: (typeof FORMATS)[number];
}

export function addReadinessCommand(program: Command): void {
  const command = program
    .command("readiness")
    .description("say whether each op that the files define will compile, train, autocast, vmap and export")
    .addArgument(pathsArgument())
    .addOption(new Option("--format <format>", "the output's format").choices(FORMATS).default("text"));
  addSourceOptions(command).action(readiness);
}

async function readiness(paths: string[], options: ReadinessOptions): Promise<void> {
  const workspace = await readSources(paths, options, readWholeProject);
  const tables = readinessOf(workspace);
  const formats = {
    text: () => readinessAsText(tables, outputColors()),
    markdown: () => readinessAsMarkdown(tables),
    json: () => readinessAsJson(tables, positionsIn(workspace)),
  };
  print(formats[options.format]());
}
