import { UserError } from "../../../core/errors";
import { nearest } from "../../../core/text/nearest";
import { DEVICE_TYPES, PLUGIN_DEVICES } from "./keys";

/** A `c10::Device`. */
export interface Device {
  /** In lower case, as in `torch.device("cuda")`. */
  readonly type: string;
  /** Absent for the type's current device. */
  readonly index?: number;
}

/** `c10::DeviceIndex` is a signed byte. */
const MAX_INDEX = 127;

/** Reads `type` or `type:index` as `torch.device` does, or says why that would refuse it. `npu` and its kin are PrivateUse1. */
export function parseDevice(text: string): Device | { readonly problem: string } {
  const [, written, index] = /^([a-zA-Z_]+)(?::(0|[1-9]\d*))?$/.exec(text) ?? [];
  const type = written !== undefined && PLUGIN_DEVICES.includes(written) ? "privateuseone" : written;
  if (type === undefined) {
    return { problem: `"${text}" is not a device. Write a type, or a type and an index such as cuda:1.` };
  }
  if (!DEVICE_TYPES.has(type)) {
    const types = [...DEVICE_TYPES.keys()];
    const meant = nearest(type, types);
    const advice = meant ? `Did you mean ${meant}?` : `The types are ${types.join(", ")}.`;
    return { problem: `"${type}" is not a PyTorch device type. ${advice}` };
  }
  if (index === undefined) return { type };
  if (Number(index) > MAX_INDEX) return { problem: `The index of "${text}" is above PyTorch's limit of ${MAX_INDEX}.` };
  return { type, index: Number(index) };
}

/** As a person types it for a command, in any case. Throws `UserError`. */
export function parseTypedDevice(text: string): Device {
  const device = parseDevice(text.toLowerCase().replace("privateuse1", "privateuseone"));
  if ("problem" in device) throw new UserError(device.problem);
  return device;
}

export function printDevice({ type, index }: Device): string {
  return index === undefined ? type : `${type}:${index}`;
}
