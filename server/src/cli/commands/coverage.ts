import { Option, type Command } from "commander";
import { coverageAsCsv, coverageAsJson, coverageAsMarkdown, coverageAsText } from "../../render/coverage";
import { coverageOf } from "../../workspace/queries/coverage";
import { outputColors, print } from "../output";
import { addSourceOptions, pathsArgument, positionsIn, readSources, type SourceOptions } from "../source-options";

const FORMATS = ["text", "markdown", "csv", "json"] as const;

interface CoverageOptions extends SourceOptions {
  readonly format: (typeof FORMATS)[number];
}

export function addCoverageCommand(program: Command): void {
  const command = program
    .command("coverage")
    .description("show ops against backends: own kernel, inherited, or none")
    .addArgument(pathsArgument())
    .addOption(new Option("--format <format>", "the output's format").choices(FORMATS).default("text"));
  addSourceOptions(command).action(coverage);
}

async function coverage(paths: string[], options: CoverageOptions): Promise<void> {
  const workspace = await readSources(paths, options);
  const matrices = coverageOf(workspace);
  const formats = {
    text: () => coverageAsText(matrices, outputColors()),
    markdown: () => coverageAsMarkdown(matrices),
    csv: () => coverageAsCsv(matrices),
    json: () => coverageAsJson(matrices, positionsIn(workspace)),
  };
  print(formats[options.format]());
}
