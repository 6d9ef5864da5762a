import { replacing } from "../../../core/edit";
import { nearest } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { editableSpan, visibleSpan } from "../../../core/text/source-string";
import { didYouMean } from "../../../core/text/wording";
import { torchCatalog, traitsIn } from "../model/catalog";
import type { Refusal } from "../model/facts";
import { cppDeviceKey, currentKey, DEVICE_TYPES, deviceTypeOf, PLUGIN_DEVICES } from "../model/keys";

/** Devices that plug in as PrivateUse1. Several are one letter from a key that is not meant. */
const PLUGIN_DEVICE = new RegExp(`(${PLUGIN_DEVICES.join("|")}|privateuseone)$`, "i");

/** A key's name is case-sensitive, and a device's name is not a key. */
export const unknownDispatchKey = rule({
  code: "torch/unknown-dispatch-key",
  severity: "error",
  summary: "A name is given as a dispatch key, and is none.",
  *check(refusal: Refusal, registry: Registry) {
    // PyTorch's own source has the keys that it declares, which a fork may add to.
    if (refusal.kind !== "unknown-dispatch-key" || registry.isOwnSource(torchCatalog)) return;
    const { written } = refusal;
    const keys = traitsIn(registry).pythonKeys;
    const meant = refusal.devicesOnly ? deviceMeantBy(written.value) : keyMeantBy(written.value, keys);
    const what = refusal.devicesOnly
      ? "not a device type"
      : refusal.takesDevices
        ? "neither a dispatch key nor a device type"
        : "not a dispatch key";
    yield {
      op: refusal.op,
      message: `"${written.value}" is ${what}, so PyTorch refuses it.${didYouMean(meant)}`,
      at: refusal,
      span: visibleSpan(written),
      fixes: () => (meant ? replacing(`Change to ${meant}`, editableSpan(written), meant) : []),
    };
  },
});

function deviceMeantBy(text: string): string | undefined {
  return deviceTypeOf(cppDeviceKey(text) ?? keyMeantBy(text, new Set(DEVICE_TYPES.values())));
}

function keyMeantBy(text: string, keys: ReadonlySet<string>): string | undefined {
  const device = text.toLowerCase() === "gpu" ? "CUDA" : DEVICE_TYPES.get(text.toLowerCase());
  const guesses = [currentKey(text), device, text.replace(PLUGIN_DEVICE, "PrivateUse1")];
  return guesses.find((key) => key !== undefined && key !== text && keys.has(key)) ?? nearest(text, keys);
}
