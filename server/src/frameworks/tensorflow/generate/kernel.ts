import { unique } from "../../../core/collections";
import { UserError } from "../../../core/errors";
import type { Generator } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { listed } from "../../../core/text/wording";
import { isSource } from "../../../syntax/cpp/file-names";
import { deviceOfCall } from "../dispatch/call";
import { cppDeviceOf, cppTypeOf } from "../model/cpp-names";
import { DEFAULT_DEVICE, isXlaBackend } from "../model/device";
import { dtypes, isDType } from "../model/dtypes";
import { kernels as kernelFacts, type TensorFlowKernel } from "../model/facts";
import { allKernels, gatherOp, wholeOpDef, withoutTests, type TensorFlowOp } from "../model/op";
import { allowedValuesOf, attrOf, isList, type OpDef, type AttrScalar } from "../model/op-def";
import { coveredTypes, devicesOf, isFeasible, mainTypeAttr } from "../model/support";
import { isListArg, kernelClass, type KernelKind } from "./kernel-class";
import { className, lastKernelOn, placed } from "./place";

export const KERNEL_HEADER = "tensorflow/core/framework/op_kernel.h";

const KERNEL: KernelKind = {
  base: "OpKernel",
  method: "Compute(OpKernelContext* context)",
  setter: "context->allocate_output",
  fetch(input, variable) {
    const [type, getter, lock] = isListArg(input)
      ? input.isRef
        ? ["OpMutableInputList", "mutable_input_list"]
        : ["OpInputList", "input_list"]
      : input.isRef
        ? ["Tensor", "mutable_input", ", /*lock_held=*/false"]
        : ["const Tensor*", "input"];
    return [
      `${type} ${variable};`,
      `OP_REQUIRES_OK(context, context->${getter}("${input.name}", &${variable}${lock ?? ""}));`,
    ];
  },
};

/** Where an op takes any type and a device has some, these are the ones worth adding. */
const COMMON_TYPES = dtypes("half bfloat16 float double int32 int64 bool");

/** What a new kernel would be constrained to: nothing, or some types of one attr. */
type UncoveredTypes = { readonly attr?: undefined } | { readonly attr: string; readonly types: readonly AttrScalar[] };

/** Undefined where the device's kernels leave nothing over. */
function gapOn(device: string, kernels: readonly TensorFlowKernel[], opDef: OpDef): UncoveredTypes | undefined {
  const own = kernels.filter((kernel) => kernel.device === device && !kernel.label && isFeasible(kernel, opDef));
  const attr = attrOf(opDef, mainTypeAttr(own.length > 0 ? own : kernels, opDef) ?? "");
  const allowed = attr && allowedValuesOf(attr);
  if (own.length === 0 && (!attr || !allowed || isList(attr))) return {};
  if (!attr || isList(attr)) return undefined;
  const covered = coveredTypes(own, attr.name, opDef);
  const types = unique(allowed ?? COMMON_TYPES).filter((type) => !covered.includes(type));
  return types.length > 0 ? { attr: attr.name, types } : undefined;
}

/** A class and its registrations, for the types that the device lacks. */
export function kernelCode(
  name: string,
  opDef: OpDef,
  device: string,
  op?: TensorFlowOp,
  picked?: readonly string[],
): string {
  const gap = gapOn(device, op?.kernels ?? [], opDef);
  if (!gap) throw new UserError(`${opDef.name} already has ${device} kernels for its types.`);
  // Another build of TensorFlow may have GPU kernels that the catalog does not know.
  const mayClash = device === "GPU" && op?.catalog && !op.catalog.devices.includes(device);
  const builder = `Name("${opDef.name}").Device(${cppDeviceOf(device)})${mayClash ? ".Priority(1)" : ""}`;
  const definition = kernelClass(name, opDef, KERNEL);
  if (gap.attr === undefined) return `${definition}\n\nREGISTER_KERNEL_BUILDER(${builder}, ${name});`;
  const types = gap.types.map(typeLabel).filter((type) => picked?.includes(type) ?? true);
  if (types.length === 0) throw new UserError("No type was ticked, so nothing was generated.");
  const macro = `REGISTER_${name.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toUpperCase()}`;
  return [
    `template <typename T>\n${definition}\n`,
    `#define ${macro}(T) \\`,
    `  REGISTER_KERNEL_BUILDER(${builder}.TypeConstraint<T>("${gap.attr}"), ${name}<T>)`,
    ...types.map((type) => `${macro}(${type});`),
    `#undef ${macro}`,
  ].join("\n");
}

function typeLabel(type: AttrScalar): string {
  return cppTypeOf(String(type));
}

/** With the kernels of branches that are off: another build has them, and would then have them twice. */
function inAnyBuild(name: string, registry: Registry): TensorFlowOp {
  const op = gatherOp(name, registry);
  return { ...op, kernels: unique([...op.kernels, ...registry.getAnywhere(kernelFacts, name)]) };
}

/** A device that no file has is taken only in capitals, as plug-ins name theirs. A type's name is a slip. */
function deviceOf(answer: string, name: string, registry: Registry): string {
  const typed = deviceOfCall({ device: answer.trim() });
  if (isXlaBackend(typed)) throw new UserError(`${typed} is an XLA backend: add an XLA lowering for it.`);
  const free = freeDevices(name, registry);
  const device = free.find((each) => each.toLowerCase() === typed.toLowerCase()) ?? typed;
  if (free.includes(device) || (/^[A-Z][A-Z\d_]+$/.test(device) && !isDType(device))) return device;
  throw new UserError(`"${answer}" is not a device. Choose ${listed(free, "or")}; the types are asked for next.`);
}

function freeDevices(name: string, registry: Registry): string[] {
  const op = inAnyBuild(name, registry);
  const opDef = wholeOpDef(op);
  const inFiles = withoutTests(allKernels(registry));
  return unique([...devicesOf(inFiles), DEFAULT_DEVICE]).filter((device) => opDef && gapOn(device, op.kernels, opDef));
}

export const addKernel: Generator = {
  id: "tensorflow/kernel",
  command: "addKernel",
  title: "TensorFlow kernel",
  applies: ({ file, op }, registry) =>
    isSource(file) && op !== undefined && !op.includes(":") && freeDevices(op, registry).length > 0,
  question: ({ op = "" }, registry) => ({
    prompt: `The device for the new kernel of ${op}`,
    choices: freeDevices(op, registry),
  }),
  followUp({ op: name = "", answer }, registry) {
    const op = inAnyBuild(name, registry);
    const [opDef, device] = [wholeOpDef(op), deviceOf(answer, name, registry)];
    const gap = opDef && gapOn(device, op.kernels, opDef);
    if (gap?.attr === undefined) return undefined;
    const prompt = `The values of ${gap.attr} that ${device} lacks. Tick those to register`;
    return { prompt, choices: gap.types.map(typeLabel), takesSeveral: true };
  },
  refusal(op, registry) {
    if (!wholeOpDef(gatherOp(op, registry))) return `The definition of ${op} is not known in full.`;
    return freeDevices(op, registry).length === 0 ? `${op} has kernels for its types on every device.` : undefined;
  },
  generate({ file: current, op: name = "", answer, picked }, registry) {
    const op = inAnyBuild(name, registry);
    const opDef = wholeOpDef(op);
    if (!opDef) throw new UserError(`The definition of ${name} is not known in full.`);
    const device = deviceOf(answer, name, registry);
    const suffix = device.toLowerCase().replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
    const after = lastKernelOn(device, op.kernels, current, registry);
    const file = after?.file ?? current;
    const code = kernelCode(className(name, suffix, file, registry), opDef, device, op, picked);
    return placed(file, code, [KERNEL_HEADER], registry, after);
  },
};
