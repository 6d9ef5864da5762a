import { unique } from "../../../core/collections";
import { UserError } from "../../../core/errors";
import type { Generator } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { listed } from "../../../core/text/wording";
import { isSource } from "../../../syntax/cpp/file-names";
import { cppDeviceOf } from "../../tensorflow/model/cpp-names";
import { isListArg, kernelClass, type KernelKind } from "../../tensorflow/generate/kernel-class";
import { className, placed } from "../../tensorflow/generate/place";
import { allowedValuesOf, typeAttrsOf, type OpDef } from "../../tensorflow/model/op-def";
import { wholeOpDef } from "../../tensorflow/model/op";
import type { Setting } from "../model/facts";
import { ALLOWANCES, constraintsOn, gatherXlaOp, makesKernel, type XlaOp } from "../model/op";

const EVERY_BACKEND = "every backend";
const HEADERS = ["tensorflow/compiler/tf2xla/xla_op_kernel.h", "tensorflow/compiler/tf2xla/xla_op_registry.h"];

const LOWERING: KernelKind = {
  base: "XlaOpKernel",
  method: "Compile(XlaOpKernelContext* context)",
  setter: "context->SetOutput",
  fetch(input, variable) {
    if (!isListArg(input)) return [`[[maybe_unused]] xla::XlaOp ${variable} = context->Input("${input.name}");`];
    return [
      `std::vector<xla::XlaOp> ${variable};`,
      `std::vector<TensorShape> ${variable}_shapes;`,
      `OP_REQUIRES_OK(context, context->InputList("${input.name}", &${variable}, &${variable}_shapes));`,
    ];
  },
};

/** Those of the op's other lowerings, with which a new one must agree. Else what its types call for. */
function settingsFor({ lowerings }: XlaOp, opDef: OpDef): readonly Setting[] {
  const peer = lowerings.find(({ label }) => label === "");
  if (peer) return peer.settings;
  const extras = [...ALLOWANCES.values()];
  const lists = typeAttrsOf(opDef).map(allowedValuesOf);
  const needed = lists.flatMap((allowed) =>
    allowed?.every((type) => extras.some((extra) => extra === type)) ? allowed : [],
  );
  return [...ALLOWANCES].filter(([, type]) => needed.includes(type)).map(([call]) => ({ call }));
}

/** Where a new lowering would clash with no other, and make a kernel. */
function freeTargets(name: string, registry: Registry): string[] {
  const xlaOp = gatherXlaOp(name, registry);
  const opDef = wholeOpDef(xlaOp.op);
  if (!opDef) return [];
  const planned = { constraints: [], settings: settingsFor(xlaOp, opDef) };
  const free = [...xlaOp.backends].filter(
    ([device, types]) => !xlaOp.claimed.has(device) && (!types || makesKernel(constraintsOn(types, planned, opDef))),
  );
  const hasGeneric = xlaOp.builtIn.length > 0 || xlaOp.lowerings.some(({ devices }) => devices.length === 0);
  return [...(hasGeneric || free.length === 0 ? [] : [EVERY_BACKEND]), ...free.map(([device]) => device)];
}

export const addLowering: Generator = {
  id: "xla/lowering",
  command: "addKernel",
  title: "XLA lowering",
  applies: ({ file, op }, registry) =>
    isSource(file) && op !== undefined && !op.includes(":") && freeTargets(op, registry).length > 0,
  question: ({ op = "" }, registry) => ({
    prompt: `The backend for the new lowering of ${op}`,
    choices: freeTargets(op, registry),
  }),
  generate({ file, op = "", answer }, registry) {
    const xlaOp = gatherXlaOp(op, registry);
    const [opDef, targets] = [wholeOpDef(xlaOp.op), freeTargets(op, registry)];
    if (!opDef || targets.length === 0) throw new UserError(`No XLA backend can take another lowering of ${op}.`);
    if (!targets.includes(answer)) throw new UserError(`Choose ${listed(targets, "or")}, not "${answer}".`);
    const name = className(op, "Xla", file, registry);
    const device = answer === EVERY_BACKEND ? [] : [`Device(${cppDeviceOf(answer)})`];
    const builder = [`Name("${op}")`, ...device, ...unique(settingsFor(xlaOp, opDef).map(({ call }) => call))].join(
      ".",
    );
    return placed(
      file,
      `${kernelClass(name, opDef, LOWERING)}\n\nREGISTER_XLA_OP(${builder}, ${name});`,
      HEADERS,
      registry,
    );
  },
};
