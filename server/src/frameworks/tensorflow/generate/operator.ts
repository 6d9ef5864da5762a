import { UserError } from "../../../core/errors";
import type { Generator } from "../../../core/framework";
import { isSource } from "../../../syntax/cpp/file-names";
import { gatherOp } from "../model/op";
import { naming } from "../editor/naming";
import { buildOpDef } from "../spec/definition";
import { spellDefinition, type Specs } from "../model/spell";
import { KERNEL_HEADER, kernelCode } from "./kernel";
import { className, placed } from "./place";

const EXAMPLE = "Blend(x: T, y: T) -> (blended: T); T: {float, double}; weight: float = 0.5";
const HEADERS = ["tensorflow/core/framework/common_shape_fns.h", "tensorflow/core/framework/op.h", KERNEL_HEADER];

export const newOperator: Generator = {
  id: "tensorflow/operator",
  command: "newOperator",
  title: "TensorFlow op and kernel",
  applies: ({ file }) => isSource(file),
  question: () => ({ prompt: "The new op's inputs and outputs, then each attr after a semicolon", example: EXAMPLE }),
  generate({ file, answer }, registry) {
    const { name, specs } = parseSignature(answer);
    const badName = naming.refuse(name);
    if (badName !== undefined) throw new UserError(badName);
    const taken = gatherOp(name, registry);
    if (taken.definition)
      throw new UserError(
        `${name} is already defined. Give the new op another name, or a prefix as in Custom>${name}.`,
      );

    const callsOf = (method: string, texts: readonly string[]) => texts.map((text) => ({ method, text }));
    const calls = [
      ...callsOf("Input", specs.inputs),
      ...callsOf("Output", specs.outputs),
      ...callsOf("Attr", specs.attrs),
    ];
    const {
      opDef,
      refusals: [fault],
    } = buildOpDef(name, calls);
    if (fault) throw new UserError(`In "${calls[fault.call]?.text}": ${fault.refusal.message}`);
    const definition = spellDefinition(name, specs, "shape_inference::UnknownShape");
    const kernel = taken.kernels.length > 0 ? [] : [kernelCode(className(name, "", file, registry), opDef, "CPU")];
    return placed(file, [definition, ...kernel].join("\n\n"), HEADERS, registry);
  },
};

/** Takes a signature as the hover shows it, with semicolons or line breaks before the attrs. */
function parseSignature(answer: string): { name: string; specs: Specs } {
  const [head = "", ...attrs] = parts(answer, /(?:'[^']*'|"[^"]*"|[^;\n])+/g);
  const [, name, inputs = "", outputs = ""] = /^([^\s(]+)\s*\((.*?)\)\s*(?:->\s*(.*))?$/.exec(head) ?? [];
  if (name === undefined) throw new UserError(`That is not an op's signature. Write it like ${EXAMPLE}`);
  const specsIn = (list: string) => parts(list, /[^,]+/g);
  return { name, specs: { inputs: specsIn(inputs), outputs: specsIn(outputs.replace(/^\((.*)\)$/, "$1")), attrs } };
}

function parts(text: string, part: RegExp): string[] {
  return (text.match(part) ?? []).map((each) => each.trim()).filter(Boolean);
}
