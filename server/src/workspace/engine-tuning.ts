import { setFlagsFromString } from "node:v8";

/** Node 20's. Other versions lack some of the flags, and would say so on standard error. */
const TUNED_ENGINE = "11.3.";

const FLAGS = [
  // With both cores busy, the engine's helper threads take their time from ours.
  "--no-parallel-scavenge",
  "--no-turbo-inlining",
  "--interrupt-budget=300000",
  // The headers' tokens come first and last long, from which it would conclude that all tokens do.
  "--no-allocation-site-pretenuring",
];

/**
 * For a single run only, since the flags hold for the whole process. Try any other many times before adding it: some,
 * such as the limits of inlining, crash a compilation that is under way.
 */
export function tuneForTwoThreads(): void {
  if (process.versions.v8.startsWith(TUNED_ENGINE)) setFlagsFromString(FLAGS.join(" "));
}
