import { InvalidArgumentError, Option, type Command } from "commander";
import { HOWS, type How } from "../../core/answers/coverage";
import { listed } from "../../core/text/wording";
import { coverageAsCsv, coverageAsJson, coverageAsMarkdown, coverageAsText } from "../../render/coverage";
import { coverageOf } from "../../workspace/queries/coverage";
import { outputColors, print } from "../output";
import {
  addSourceOptions,
  commaSeparated,
  pathsArgument,
  positionsIn,
  readSources,
  type SourceOptions,
} from "../source-options";

const FORMATS = ["text", "markdown", "csv", "json"] as const;

interface CoverageOptions extends SourceOptions {
  readonly format: (typeof FORMATS)[number];
  readonly backend?: readonly string[];
  readonly namespace?: readonly string[];
  readonly only?: readonly How[];
  readonly all?: boolean;
}

export function addCoverageCommand(program: Command): void {
  const command = program
    .command("coverage")
    .description("show how each backend runs each op: natively, through other ops, on the CPU, or not at all")
    .addArgument(pathsArgument())
    .option("--backend <name>", "only this column, such as XLA", commaSeparated)
    .option("--namespace <name>", "only this namespace's ops, such as aten", commaSeparated)
    .option("--only <how>", `only the ops with such a cell: ${listed(HOWS, "or")}`, hows)
    .option("--all", "in text, list the built-in ops too, however many")
    .addOption(new Option("--format <format>", "the output's format").choices(FORMATS).default("text"));
  addSourceOptions(command).action(coverage);
}

async function coverage(paths: string[], options: CoverageOptions): Promise<void> {
  const workspace = await readSources(paths, options);
  const matrices = coverageOf(workspace, {
    backends: options.backend,
    namespaces: options.namespace,
    hows: options.only,
  });
  const showsAll = options.all ?? (options.only ?? options.namespace) !== undefined;
  const formats = {
    text: () => coverageAsText(matrices, outputColors(), showsAll),
    markdown: () => coverageAsMarkdown(matrices),
    csv: () => coverageAsCsv(matrices),
    json: () => coverageAsJson(matrices, positionsIn(workspace)),
  };
  print(formats[options.format]());
}

function hows(value: string, earlier: readonly How[] = []): How[] {
  const given = commaSeparated(value).map((word) => {
    const how = HOWS.find((each) => each === word.toLowerCase().replace(/[ _]/, "-"));
    if (!how) throw new InvalidArgumentError(`Allowed choices are ${HOWS.join(", ")}.`);
    return how;
  });
  return [...earlier, ...given];
}
