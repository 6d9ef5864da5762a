import { rule } from "../../../core/rule";
import { printDevice } from "../model/device";
import type { LazyConversion } from "../model/lazy-conversions";
import { toBackendDevice } from "../model/lazy-device";

/** Only a lazy device has a lazy backend's device behind it. */
export const lazyDevice = rule({
  code: "torch/lazy-device",
  severity: "error",
  summary: "A device that is not lazy is converted to a lazy backend's device.",
  *check(conversions: readonly LazyConversion[]) {
    for (const conversion of conversions) {
      if (conversion.function !== "atenDeviceToBackendDevice" || !("device" in conversion)) continue;
      const { device, asLazy } = conversion;
      if (toBackendDevice(device)) continue;
      yield {
        message: `${printDevice(device)} is not a lazy device, so ${conversion.function} throws.`,
        at: conversion,
        fixes: () => (asLazy ? [{ title: "Use c10::kLazy", edits: [asLazy] }] : []),
      };
    }
  },
});
