import { InvalidArgumentError, type Command } from "commander";
import { UserError } from "../../core/errors";
import { reportsAsText } from "../../render/report-text";
import { resolveCall } from "../../workspace/queries/reports";
import { outputColors, print } from "../output";
import { addSourceOptions, pathsArgument, positionsIn, readSources, type SourceOptions } from "../source-options";

type Attrs = Readonly<Record<string, string>>;

interface ResolveOptions extends SourceOptions {
  readonly device?: string;
  readonly attr?: Attrs;
  readonly requiresGrad?: boolean;
  readonly opset?: number;
}

export function addResolveCommand(program: Command): void {
  const command = program
    .command("resolve")
    .description("say which kernel a call runs, and why")
    .argument("<op>", "such as demo::scale or MatMul")
    .addArgument(pathsArgument())
    .option("--device <device>", "such as cuda:1 or /device:GPU:0")
    .option("--attr <name=value>", "a TensorFlow attr, such as T=float", addAttr)
    .option("--requires-grad", "a PyTorch argument requires its gradient")
    .option("--opset <number>", "the ONNX opset to export to", parseOpset);
  addSourceOptions(command).action(resolve);
}

async function resolve(op: string, paths: string[], options: ResolveOptions): Promise<void> {
  const { device, attr: attrs = {}, requiresGrad = false, opset } = options;
  if (device === undefined && opset === undefined) throw new UserError("Give --device, or --opset for an ONNX export.");
  const workspace = await readSources(paths, options);
  const reports = resolveCall(workspace, op, { device, attrs, requiresGrad, opset });
  print(reportsAsText(reports, positionsIn(workspace), outputColors()));
}

function addAttr(text: string, earlier: Attrs = {}): Attrs {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} already has a value.`);
  return { ...earlier, [name]: value };
}

function parseOpset(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("An opset is a whole number from 1 up.");
  return Number(text);
}
