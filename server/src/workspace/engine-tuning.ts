import { setFlagsFromString } from "node:v8";

// A flag holds for the whole process, and from then on Node cannot use its cache of its own compiled modules.
// So these are for single runs only, and are set once what they need has loaded.

/** With both cores busy the engine's helper threads take their time from ours, most of it by inlining and by spinning. */
export function tuneForTwoThreads(): void {
  setFlagsFromString(process.env.FL ?? "--interrupt-budget=250000 --no-allocation-site-pretenuring --no-turbo-inlining --no-parallel-scavenge");
}
