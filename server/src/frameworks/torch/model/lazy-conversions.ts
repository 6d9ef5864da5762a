import type { Edit } from "../../../core/edit";
import type { Fact, Topic } from "../../../core/fact";
import type { Device } from "./device";
import { describeConversion, describeReverseConversion, type BackendDevice } from "./lazy-device";

/** A constant device that C++ converts to or from a lazy backend's. Its span is the argument. Keyed by unit. */
export type LazyConversion = Fact & { readonly function: string } & (
    { readonly device: Device; readonly asLazy?: Edit } | { readonly backendDevice: BackendDevice }
  );

export const lazyConversions: Topic<LazyConversion> = {
  name: "torch/lazy-conversion",
  describe: (conversion) => ({
    title: conversion.function,
    sections: [
      "device" in conversion
        ? describeConversion(conversion.device)
        : describeReverseConversion(conversion.backendDevice),
    ],
  }),
};
