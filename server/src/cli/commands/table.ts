import type { Command } from "commander";
import { UserError } from "../../core/errors";
import { reportAsWords, reportsAsText } from "../../render/report-text";
import { tablesOf, whatIf } from "../../workspace/queries/reports";
import { outputColors, print } from "../output";
import { addSourceOptions, pathsArgument, positionsIn, readSources, type SourceOptions } from "../source-options";

interface TableOptions extends SourceOptions {
  readonly all?: boolean;
  readonly keys?: readonly string[];
  readonly rows?: readonly string[];
}

export function addTableCommand(program: Command): void {
  const command = program
    .command("table")
    .description("show the table that an op's registrations give")
    .argument("[op]", "such as demo::scale, aten::add.Tensor or MatMul")
    .addArgument(pathsArgument())
    .option("--all", "list every overload, registration and row, not only those of the hover")
    .option("--keys <keys>", "instead of an op: PyTorch dispatch keys that have a kernel, such as CPU,XLA", commaList)
    .option("--rows <keys>", "with --keys: the rows to show", commaList);
  addSourceOptions(command).action(table);
}

async function table(op: string | undefined, paths: string[], options: TableOptions): Promise<void> {
  if (options.keys) {
    if (op !== undefined)
      throw new UserError(`--keys takes one list joined by commas, and no op or path such as ${op}.`);
    return print(reportAsWords(whatIf(await readSources([], options), options.keys, options.rows)));
  }
  if (options.rows) throw new UserError("--rows needs --keys.");
  if (op === undefined) throw new UserError("Name an op, or give --keys.");
  const workspace = await readSources(paths, options);
  const colors = outputColors();
  const text = reportsAsText(tablesOf(workspace, op, options.all ? "full" : "brief"), positionsIn(workspace), colors);
  print(options.all ? text : `${text}\n${colors.dim("--all lists every registration and row.")}\n`);
}

function commaList(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...value.split(/[\s,]+/).filter(Boolean)];
}
