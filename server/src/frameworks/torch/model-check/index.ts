import { gunzipSync } from "node:zlib";
import { UserError } from "../../../core/errors";
import { refuseOversized, type CheckableModel, type ModelFiles } from "../../../core/answers/model-check";
import { decode } from "../../../core/text/decode";
import { MOST_TEXT_MEGABYTES, type RecordedCall } from "./calls";
import { checkCalls, devicesOnOffer } from "./check";
import { readExportedProgram } from "./exported-program";
import { readTrace } from "./trace";

const HEAD_BYTES = 8192;
const COMMENT = /#.*/g;
const OP_NAME = /^[A-Za-z_]\w*((::|\.)\w+)*$/;

/** An exported program, a profiler's trace or a list of op names, told from its content. Undefined for any other file. */
export async function readModel(file: string, files: ModelFiles): Promise<CheckableModel | undefined> {
  const calls = await callsIn(file, files);
  return calls && { devices: devicesOnOffer, check: (target, registry) => checkCalls(calls, target, registry) };
}

async function callsIn(file: string, files: ModelFiles): Promise<RecordedCall[] | undefined> {
  const { kind, size = 0 } = files.stat(file) ?? {};
  if (kind !== "file") return undefined;
  const head = files.readPart(file, 0, HEAD_BYTES);
  const magic = head.toString("hex", 0, 4);
  if (magic.startsWith("504b03")) return readExportedProgram(file, size, files);
  if (/^800[2-5]/.test(magic))
    throw new UserError(`${file} is a pickle, which OpLens never opens. Save the model with torch.export.save.`);

  const other = /\.(onnx|safetensors|gguf)$/i.exec(file)?.[0];
  if (other)
    throw new UserError(
      `${file} is a ${other} file, which names no framework's ops. Give the model that it was made from.`,
    );

  const whole = () => {
    refuseOversized(file, size, MOST_TEXT_MEGABYTES);
    return files.read(file);
  };
  if (magic.startsWith("1f8b")) return readTrace(file, decode(gunzipped(file, whole())));
  const start = decode(head);
  // A binary graph may start with a line break and a brace too, but has control characters.
  if (/[^\P{Cc}\s]/u.test(start)) {
    if (/\.pt2$/i.test(file)) throw new UserError(`${file} is damaged: it does not start as a zip archive does.`);
    return undefined;
  }
  if (/^\s*(\[\s*)?\{/.test(start)) return readTrace(file, decode(whole()));
  const [first = "", second = ""] = start
    .replaceAll(COMMENT, "")
    .trim()
    .split(/\s*[\r\n]\s*/, 2);
  // A text graph may start with a line that has only `node`.
  const isList = /^(\w+::|torch\.ops\.)/.test(first) || (OP_NAME.test(first) && !/^[{<:]/.test(second));
  return isList ? readNames(file, decode(whole())) : undefined;
}

function gunzipped(file: string, bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: MOST_TEXT_MEGABYTES * 1e6 });
  } catch (error) {
    const isOversized = error instanceof RangeError;
    const what = isOversized
      ? `too large to read: it holds over ${MOST_TEXT_MEGABYTES} MB`
      : "a truncated or damaged gzip file";
    throw new UserError(`${file} is ${what}.`);
  }
}

function readNames(file: string, text: string): RecordedCall[] {
  return text.split(/\r\n?|\n/).flatMap((line, at) => {
    const name = line.replace(COMMENT, "").trim();
    if (name === "") return [];
    if (OP_NAME.test(name)) return [{ name, node: `line ${at + 1}` }];
    throw new UserError(`${file}:${at + 1}: A list has one op's name on each line, such as aten::add.Tensor.`);
  });
}
