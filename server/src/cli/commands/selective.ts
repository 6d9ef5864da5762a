import path from "node:path";
import { Option, type Command } from "commander";
import { unique } from "../../core/collections";
import { UserError } from "../../core/errors";
import { counted } from "../../core/text/wording";
import { DEFAULT_OPS } from "../../frameworks/selective/model/pairs";
import { disk } from "../../workspace/files/disk";
import type { SelectionRequest } from "../../frameworks/selective/generate/header-tool";
import type { Workspace } from "../../workspace/workspace";
import { print, warn } from "../output";
import { addSourceOptions, readSources, repeated, type SourceOptions } from "../source-options";

/** The first three are named as in TensorFlow's `print_selective_registration_header`. */
interface SelectiveOptions extends SourceOptions {
  readonly graphs: string;
  readonly proto_fileformat: NonNullable<SelectionRequest["format"]>;
  readonly default_ops: string;
  readonly sources?: readonly string[];
  readonly explain?: readonly string[];
  readonly strict?: boolean;
  readonly out?: string;
}

export function addSelectiveCommands(program: Command): void {
  addCommand(program, "header", "print the ops_to_register.h that keeps only the kernels that some models need");
  addCommand(program, "ops-list", "print the ops and kernels that some models need, as JSON");
}

function addCommand(program: Command, output: SelectionRequest["output"], description: string): void {
  const format = new Option("--proto_fileformat <format>", "the format of the files")
    .choices(["rawproto", "textproto", "ops_list"])
    .default("rawproto");
  const command = program
    .command(output)
    .description(description)
    .requiredOption("--graphs <files>", "graphs, SavedModels or ops lists, with commas between them")
    .addOption(format)
    .option("--default_ops <pairs>", 'Op:KernelClass pairs to add, or "all" to keep everything', DEFAULT_OPS)
    .option("--sources <path>", "take custom ops and kernels from this folder or file too", repeated)
    .option("--explain <op>", "name the nodes that need this op, on standard error", repeated)
    .option("--strict", "fail if a node is left out")
    .option("--out <file>", "write here, whole or not at all, instead of to standard output");
  addSourceOptions(command).action((options: SelectiveOptions) => run(output, options));
}

async function run(output: SelectionRequest["output"], options: SelectiveOptions): Promise<void> {
  const { out, proto_fileformat: format, default_ops: defaultOps, explain } = options;
  const models = options.graphs.split(",").filter((model) => model !== "");
  if (models.length === 0) throw new UserError("--graphs names no file.");
  const { selectKernels } = await import("../../frameworks/selective/generate/header-tool");
  const { SAVED_MODEL_FILES } = await import("../../frameworks/selective/read/model");
  const rewritesList = output === "ops-list" && format === "ops_list";
  const savedModels = models.flatMap((model) => SAVED_MODEL_FILES.map((name) => path.join(model, name)));
  if (out !== undefined) {
    refuseToReplace(out, "is one of the --graphs", rewritesList ? savedModels : [...models, ...savedModels]);
    refuseToReplace(out, "is one of the --sources", options.sources ?? []);
    if (options.catalog) refuseToReplace(out, "is the --catalog", [options.catalog]);
  }

  const workspace = await readSources(options.sources ?? [], { configuration: "default", ...options });
  if (out !== undefined) {
    refuseToReplace(out, "holds settings", workspace.settingsFiles);
    refuseToReplace(out, "holds registrations", registeringFiles(workspace));
  }
  const { text, leftOut, notes } = selectKernels(
    { models, format, defaultOps, explain, output },
    workspace.registry,
    disk,
  );
  for (const line of [...leftOut, ...notes]) warn(line);
  if (options.strict && leftOut.length > 0) {
    throw new UserError(`${counted(leftOut.length, "node")} left out, so --strict writes nothing.`);
  }
  if (out === undefined) print(text);
  else await disk.write(out, text);
}

/** Compares real paths, since links and letter case give one file many names. */
function refuseToReplace(out: string, clause: string, inputs: readonly string[]): void {
  const target = realFile(out);
  if (target !== undefined && inputs.map(realFile).includes(target)) {
    throw new UserError(`--out would replace ${out}, which ${clause}.`);
  }
}

/** An ops list or an earlier header among the sources only refers to ops, and may be made anew. */
function registeringFiles({ frameworks, registry }: Workspace): string[] {
  const facts = frameworks
    .flatMap(({ topics }) => topics.filter(({ role }) => role !== "reference"))
    .flatMap((topic) => registry.keys(topic).flatMap((key) => registry.getAnywhere(topic, key)));
  return unique(facts.flatMap(({ span, nameSpan = span, scope }) => [scope.unit, span.file, nameSpan.file]));
}

/** What is missing or out of reach gets its own message when it is read or written. */
function realFile(name: string): string | undefined {
  return disk.stat(name)?.kind === "file" ? disk.realPath(name) : undefined;
}
