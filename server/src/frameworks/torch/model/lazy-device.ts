import { uniqueBy } from "../../../core/collections";
import { code, type Line, type Section } from "../../../core/report";
import { printDevice, type Device } from "./device";

/** A `torch::lazy::BackendDeviceType`: a number, which only a lazy backend gives a name. */
interface BackendDeviceType {
  readonly value: number;
  readonly name: string;
}

/** A `torch::lazy::BackendDevice`. */
export interface BackendDevice {
  readonly type: BackendDeviceType;
  readonly ordinal: number;
}

/** Also stands for a backend's defaults, where nothing tells which backend is registered. */
export const DEFAULT_BACKEND_DEVICE: BackendDevice = { type: { value: 0, name: "Unknown" }, ordinal: 0 };

/** The defaults of the TorchScript backend, the one that ships with PyTorch. */
export const TORCHSCRIPT_DEVICE: BackendDevice = { type: { value: 0, name: "CPU" }, ordinal: 0 };

export function printBackendDevice({ type, ordinal }: BackendDevice): string {
  return `${type.name}${ordinal}`;
}

/** `atenDeviceToBackendDevice`. Undefined where that throws: for every device but a lazy one. */
export function toBackendDevice(device: Device): BackendDevice | undefined {
  const { type, ordinal } = DEFAULT_BACKEND_DEVICE;
  return device.type === "lazy" ? { type, ordinal: device.index ?? ordinal } : undefined;
}

/** `backendDeviceToAtenDevice`, which forgets the type. */
export function toAtenDevice(device: BackendDevice): Device {
  return { type: "lazy", index: device.ordinal };
}

/** What `atenDeviceToBackendDevice` makes of a device, for hovers and `resolve`. */
export function describeConversion(device: Device): Section {
  const title = "Lazy backend device";
  const converted = toBackendDevice(device);
  if (!converted) {
    return { title, notes: [[code(printDevice(device)), " is not a lazy device, so converting it throws."]] };
  }
  const ordinal = device.index === undefined ? "the backend's default, 0" : String(converted.ordinal);
  const onTorchScript = printBackendDevice({ ...converted, type: TORCHSCRIPT_DEVICE.type });
  const rows: Line[][] = [
    ["device", [code(printBackendDevice(converted))]],
    ["type", `${converted.type.value}, the backend's default`],
    ["ordinal", ordinal],
    ["converts back to", [code(printDevice(toAtenDevice(converted)))]],
  ];
  const notes: Line[] = [
    ["A backend names its type: the TorchScript backend prints ", code(onTorchScript), "."],
    "The conversion throws until a lazy backend is registered.",
  ];
  return { title, rows, notes };
}

/** `BackendDevice::compare`. */
function compareBackendDevices(a: BackendDevice, b: BackendDevice): number {
  return a.type.value - b.type.value || a.ordinal - b.ordinal;
}

/** What `GetBackendDevice` makes of tensors on these devices. Nothing where none is lazy. */
export function describeArguments(devices: readonly Device[]): Section[] {
  const position = devices.findIndex(toBackendDevice);
  const picked = devices[position];
  if (!picked) return [];
  const section = describeConversion(picked);
  if (devices.length === 1) return [section];
  const lazy = devices.flatMap((device) => toBackendDevice(device) ?? []);
  const order = uniqueBy(lazy.sort(compareBackendDevices), printBackendDevice).map(printBackendDevice);
  const rows: Line[][] = [
    ["GetBackendDevice picks", [code(printDevice(picked)), `: tensor ${position + 1} is the first lazy one`]],
    ...(order.length > 1 ? [["order", [code(order.join(" < "))]]] : []),
  ];
  return [{ ...section, rows: [...rows, ...(section.rows ?? [])] }];
}

/** What `backendDeviceToAtenDevice` makes of a backend device. */
export function describeReverseConversion(device: BackendDevice): Section {
  const converted = code(printDevice(toAtenDevice(device)));
  return { title: "Lazy backend device", notes: [[code(printBackendDevice(device)), " converts to ", converted, "."]] };
}
