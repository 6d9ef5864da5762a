import { setFlagsFromString } from "node:v8";

// A flag holds for the whole process, and from then on Node cannot use its cache of its own compiled modules.
// So these are for single runs only, and are set once what they need has loaded.

/** A short run ends before optimizing the Python parser pays, and Node would wait for that compiler at exit. */
export function tuneForShortRun(): void {
  setFlagsFromString("--wasm-tiering-budget=100000000");
}

/** With both cores busy the engine's helper threads take their time from ours, most of it by inlining and by spinning. */
export function tuneForTwoThreads(): void {
  setFlagsFromString(process.env.FL ?? "--interrupt-budget=250000 --no-allocation-site-pretenuring --no-turbo-inlining --no-parallel-scavenge");
}
