import type { Command } from "commander";
import { printable } from "../../render/terminal";
import { print } from "../output";
import { repeated } from "../source-options";

interface SnapshotFlags {
  readonly python: string;
  readonly out: string;
  readonly import?: readonly string[];
}

export function addSnapshotCommand(program: Command): void {
  program
    .command("snapshot")
    .description("record the frameworks installed for an interpreter, as a file for --catalog")
    .requiredOption("--python <exe>", "the interpreter to run")
    .requiredOption("--out <file>", "the catalog to write")
    .option("--import <module>", "import this first, to record its plug-ins too", repeated)
    .action(snapshot);
}

async function snapshot({ python, out, import: imports = [] }: SnapshotFlags): Promise<void> {
  const { takeSnapshot } = await import("../../workspace/catalogs/snapshot");
  print(`${printable(await takeSnapshot({ python, out, imports }))}\n`);
}
