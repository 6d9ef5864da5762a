import { Option, type Command } from "commander";
import type { Span } from "../../core/span";
import { FRAMEWORKS } from "../../frameworks";
import { modelCheckAsJson, modelCheckAsReport } from "../../render/model-check";
import { reportAsMarkdown } from "../../render/report-markdown";
import { reportsAsText } from "../../render/report-text";
import { disk } from "../../workspace/files/disk";
import { openModel } from "../../workspace/queries/model";
import { outputColors, print } from "../output";
import { addSourceOptions, positionsIn, readSources, repeated, type SourceOptions } from "../source-options";

const FORMATS = ["text", "markdown", "json"] as const;

interface ModelOptions extends SourceOptions {
  readonly device: string;
  readonly sources?: readonly string[];
  readonly softPlacement?: boolean;
  readonly all?: boolean;
  readonly format: (typeof FORMATS)[number];
}

export function addModelCommand(program: Command): void {
  const command = program
    .command("model")
    .description("say whether a device has a kernel for everything in a model")
    .argument("<model>", "a TensorFlow graph or SavedModel; or a PyTorch .pt2, profiler trace or list of op names")
    .requiredOption("--device <device>", "such as CPU, GPU or XLA for TensorFlow, and cuda, xla or npu for PyTorch")
    .option("--sources <path>", "take a backend's kernels and custom ops from this folder or file", repeated)
    .option("--soft-placement", "TensorFlow moves a node to the CPU where the device has no kernel for it")
    .option("--all", "list the ops that run on the device too")
    .addOption(new Option("--format <format>", "the output's format").choices(FORMATS).default("text"));
  addSourceOptions(command).action(checkModel);
}

async function checkModel(path: string, options: ModelOptions): Promise<void> {
  const model = await openModel(path, FRAMEWORKS, disk);
  const workspace = await readSources(options.sources ?? [], options);
  const check = model.check(options, workspace.registry);
  const positions = positionsIn(workspace);
  const report = modelCheckAsReport(path, check, options.all === true);
  const linkTo = ({ file, start }: Span) => {
    const place = positions.place(file, start);
    return `${encodeURI(place.file).replace(/[()#?]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)}#L${place.line}`;
  };
  const formats = {
    text: () => reportsAsText([report], positions, outputColors()),
    markdown: () => `${reportAsMarkdown(report, { linkTo })}\n`,
    json: () => modelCheckAsJson(check, positions),
  };
  print(formats[options.format]());
  if (check.ops.some(({ how }) => how === "raises")) process.exitCode = 1;
}
