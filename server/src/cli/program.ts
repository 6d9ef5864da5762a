// The `oplens` command. Each file in `commands/` declares one subcommand, reads a workspace with `readSources`, and prints what
// `render/` makes of the answer. This file joins them, and turns a failure into one line and exit status 2.
import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { messageOf, UserError } from "../core/errors";
import { addCheckCommand } from "./commands/check";
import { addCoverageCommand } from "./commands/coverage";
import { addDiffCommand } from "./commands/diff";
import { addDumpCommand } from "./commands/dump";
import { addModelCommand } from "./commands/model";
import { addReadinessCommand } from "./commands/readiness";
import { addResolveCommand } from "./commands/resolve";
import { addSelectiveCommands } from "./commands/selective";
import { addSnapshotCommand } from "./commands/snapshot";
import { addTableCommand } from "./commands/table";
import { warn, watchOutput } from "./output";

/** Runs the command in `process.argv`. It never exits by itself, which would cut output that a pipe has yet to take. */
export async function runCommand(startServer: () => Promise<void>): Promise<void> {
  watchOutput();
  try {
    await createProgram(startServer).parseAsync();
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    process.exitCode = 2;
    if (error instanceof UserError) warn(error.message);
    else if (!(error instanceof CommanderError)) reportOwnFault(error);
  }
}

function createProgram(startServer: () => Promise<void>): Command {
  const program = new Command("oplens")
    .description("Reads PyTorch, TensorFlow, XLA and torch.onnx operator registrations from source, with no build.")
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (text) => warn(text.trim().replace(/^error: /, "")) });
  addCheckCommand(program);
  addDiffCommand(program);
  addTableCommand(program);
  addResolveCommand(program);
  addCoverageCommand(program);
  addReadinessCommand(program);
  addModelCommand(program);
  addDumpCommand(program);
  addSelectiveCommands(program);
  addSnapshotCommand(program);
  program
    .command("lsp")
    .description("run the language server")
    .option("--stdio", "talk over standard input and output (the default)")
    .option("--clientProcessId <pid>", "exit when this process does")
    .action(startServer);
  return program;
}

function reportOwnFault(error: unknown): void {
  if (process.env.OPLENS_DEBUG) console.error(error);
  else warn(`Internal error: ${messageOf(error)} (set OPLENS_DEBUG=1 to see where)`);
}
