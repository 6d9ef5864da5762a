import type { Fault } from "../../../core/finding";
import { printDevice } from "../model/device";
import type { LazyConversion } from "../model/lazy-conversions";
import { toBackendDevice } from "../model/lazy-device";

/** Only a lazy device has a lazy backend's device behind it. */
export function* lazyDevice(conversions: readonly LazyConversion[]): Iterable<Fault> {
  for (const conversion of conversions) {
    if (conversion.function !== "atenDeviceToBackendDevice" || !("device" in conversion)) continue;
    const { device, asLazy } = conversion;
    if (toBackendDevice(device)) continue;
    yield {
      code: "torch/lazy-device",
      severity: "error",
      message: `${printDevice(device)} is not a lazy device, so ${conversion.function} throws.`,
      at: conversion,
      fixes: () => (asLazy ? [{ title: "Use c10::kLazy", edits: [asLazy] }] : []),
    };
  }
}
