import { unique, uniqueBy } from "../../../core/collections";
import { UserError } from "../../../core/errors";
import { devicesOf, type OpCall } from "../../../core/answers/op-call";
import { nearest } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import { didYouMean, listed } from "../../../core/text/wording";
import { DEFAULT_DEVICE, deviceTypeOf } from "../model/device";
import { dtypeOfSpecName, isDType } from "../model/dtypes";
import type { TensorFlowKernel } from "../model/facts";
import { gatherOp } from "../model/op";
import type { KernelQuery } from "./lookup";
import {
  allowedValuesOf,
  attrOf,
  isList,
  kindOf,
  showScalar,
  withDefaults,
  type AttrKind,
  type AttrValue,
  type OpDef,
  type AttrScalar,
} from "../model/op-def";
import { attrSpec } from "../model/signature";

/** The type of a device as a person gives it: `GPU`, `gpu`, `GPU:0` or `/device:GPU:0`. */
export function deviceOfCall(call: Pick<OpCall, "device">): string {
  const [device = "CPU", second] = devicesOf(call);
  if (second !== undefined)
    throw new UserError(`A TensorFlow op runs on one device, and "${second}" would be a second.`);
  const bare = /^([A-Za-z]\w*)(?::\d+)?$/.exec(device)?.[1];
  const type = bare?.replace(/^[cgt]pu$/i, (name) => name.toUpperCase()) ?? deviceTypeOf(device);
  if (!type) throw new UserError(`"${device}" names no device type. Write GPU or /device:GPU:0.`);
  if (type.toLowerCase() === "cuda")
    throw new UserError(`"${device}" is PyTorch's name. TensorFlow calls that device GPU.`);
  return type;
}

/** Throws `UserError` for an attr that is unknown or malformed, or left out although a kernel on the device needs it. */
export function queryOf(call: OpCall, opDef: OpDef | undefined, kernels: readonly TensorFlowKernel[]): KernelQuery {
  const device = deviceOfCall(call);
  const constraints = kernels.flatMap((kernel) => kernel.constraints);
  const given = Object.entries(call.attrs ?? {}).map(([name, text]): [string, AttrValue] => {
    const declared = opDef && attrOf(opDef, name);
    const kind = declared ? kindOf(declared) : constraints.find(({ attr }) => attr === name)?.kind;
    if (opDef && !declared && !name.startsWith("_")) {
      const meant = nearest(name, opDef.attr?.map((attr) => attr.name) ?? []);
      throw new UserError(`${opDef.name} has no attr ${name}.${didYouMean(meant)}`);
    }
    const asList = declared ? isList(declared) : text.startsWith("[");
    const items = asList
      ? text
          .replace(/^\[|\]$/g, "")
          .split(",")
          .filter((item) => item.trim() !== "")
      : [text];
    return [
      name,
      { kind: kind ?? "string", isList: asList, values: items.map((item) => scalarOf(name, kind, item.trim())) },
    ];
  });
  const attrs = opDef ? withDefaults(opDef, new Map(given)) : new Map(given);
  const needed = kernels
    .filter((kernel) => kernel.device === device || kernel.device === DEFAULT_DEVICE)
    .flatMap((kernel) => kernel.constraints);
  const missing = unique(needed.map(({ attr }) => attr)).filter(
    (attr) => !attrs.has(attr) && (!opDef || attrOf(opDef, attr)),
  );
  if (missing.length > 0) {
    const example = needed.find(({ attr }) => attr === missing[0]);
    const value = example && showScalar(example.kind, example.values[0] ?? "DT_FLOAT");
    throw new UserError(`The kernel depends on ${listed(missing)}. Give each a value, such as ${missing[0]}=${value}.`);
  }
  return { device, attrs };
}

/** The device of the op's first kernel, and a value for each attr that the kernels there depend on. */
export function exampleCall(name: string, registry: Registry): string {
  const { kernels } = gatherOp(name, registry);
  const device = (kernels.find((kernel) => kernel.device === "CPU") ?? kernels[0])?.device ?? "CPU";
  const constraints = kernels
    .filter((kernel) => kernel.device === device || kernel.device === DEFAULT_DEVICE)
    .flatMap((kernel) => kernel.constraints);
  const attrs = uniqueBy(constraints, ({ attr }) => attr).map(
    ({ attr, kind, values: [value = "DT_FLOAT"] }) => `${attr}=${showScalar(kind, value)}`,
  );
  return [device === DEFAULT_DEVICE ? "CPU" : device, ...attrs].join(" ");
}

function scalarOf(attr: string, kind: AttrKind | undefined, text: string): AttrScalar {
  const refuse = (expected: string) => {
    throw new UserError(`${attr} takes ${expected}, not "${text}".`);
  };
  if (kind === "type")
    return isDType(text) ? text : (dtypeOfSpecName(text) ?? refuse("a type such as float or DT_FLOAT"));
  if (kind === "int") return /^-?\d+$/.test(text) ? Number(text) : refuse("an integer");
  if (kind === "bool") return /^(?:true|false)$/i.test(text) ? /^t/i.test(text) : refuse("true or false");
  return text.replace(/^(['"])(.*)\1$/s, "$2");
}

/** Why the op's definition would refuse these attrs before any kernel is looked for. */
export function refusalOf({ attrs }: KernelQuery, opDef: OpDef | undefined): string | undefined {
  for (const attr of opDef?.attr ?? []) {
    const allowed = allowedValuesOf(attr);
    const stray = allowed && attrs.get(attr.name)?.values.find((value) => !allowed.includes(value));
    if (stray !== undefined)
      return `The op refuses ${attr.name} = ${showScalar(kindOf(attr), stray)}: it declares "${attrSpec(attr)}".`;
  }
  return undefined;
}
