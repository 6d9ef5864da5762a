import { setFlagsFromString } from "node:v8";

const FLAGS = [
  // With both cores busy, the engine's helper threads take their time from ours.
  "--no-parallel-scavenge",
  "--no-turbo-inlining",
  // The long loops are those over files, and gain nothing from being optimized while they run.
  "--no-use-osr",
  // Nearly all that outlives a file is kept to the end, so early full collections would find little.
  "--heap-growing-percent=600",
  "--semi-space-growth-factor=8",
  // The headers' tokens come first and last long, from which it would conclude that all tokens do.
  "--no-allocation-site-pretenuring",
];

/** For the engines of Node 20, 22 and 24. One that lacks a flag would say so on standard error, so others are left alone. */
const OPTIMIZE_LATER = new Map([
  ["11.3", "--interrupt-budget=300000"],
  ["12.4", "--invocation-count-for-turbofan=12000"],
  ["13.6", "--invocation-count-for-turbofan=12000"],
]);

/**
 * For a single run only, since the flags hold for the whole process. Try any other many times before adding it: some,
 * such as the limits of inlining, crash a compilation that is under way.
 */
export function tuneForTwoThreads(): void {
  const later = OPTIMIZE_LATER.get(process.versions.v8.split(".", 2).join("."));
  if (later) setFlagsFromString([...FLAGS, later].join(" "));
}
