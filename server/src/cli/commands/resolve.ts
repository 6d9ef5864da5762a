import { InvalidArgumentError, Option, type Command, type OptionValues } from "commander";
import { UserError } from "../../core/errors";
import { CALL_OPTIONS, type CallOption, type OpCall } from "../../core/answers/op-call";
import { reportsAsText } from "../../render/report-text";
import { resolveCall } from "../../workspace/queries/reports";
import { outputColors, print } from "../output";
import { addSourceOptions, pathsArgument, positionsIn, readSources, type SourceOptions } from "../source-options";

export function addResolveCommand(program: Command): void {
  const command = program
    .command("resolve")
    .description("say which kernel a call runs, and why")
    .argument("<op>", "such as demo::scale or MatMul")
    .addArgument(pathsArgument());
  for (const [, option] of CALL_OPTIONS) command.addOption(flagOf(option));
  addSourceOptions(command).action(resolve);
}

async function resolve(op: string, paths: string[], options: SourceOptions & OptionValues): Promise<void> {
  const call: OpCall = Object.fromEntries(
    CALL_OPTIONS.map(([field, option]) => [field, options[flagOf(option).attributeName()]]),
  );
  if (call.device === undefined && call.opset === undefined)
    throw new UserError("Give --device, or --opset for an ONNX export.");
  const workspace = await readSources(paths, options);
  const reports = resolveCall(workspace, op, call);
  print(reportsAsText(reports, positionsIn(workspace), outputColors()));
}

function flagOf(option: CallOption): Option {
  if (option.placeholder === undefined) return new Option(`--${option.name}`, option.description);
  return new Option(`--${option.name} <${option.placeholder}>`, option.description).argParser((text, earlier) => {
    try {
      return option.parse(text, earlier);
    } catch (error) {
      throw error instanceof UserError ? new InvalidArgumentError(error.message) : error;
    }
  });
}
