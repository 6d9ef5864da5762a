// V8's defaults suit a long-lived server with cores to spare. These flags are for a command that keeps both cores busy for a
// few seconds. They hold for the whole process, so the language server never sets them.
import { setFlagsFromString } from "node:v8";

/** Left alone, each thread's heap grows to four times what is alive before it is collected. */
const SMALL_HEAP = "--heap-growing-percent=40";
/**
 * Node 24 lets the space for new objects grow to 192 MB a thread, which is four times what Node 20 gives. So it is kept from
 * growing, and the second thread starts with enough of it for most of one file's objects to die there.
 */
const SMALL_YOUNG_GENERATION = "--semi-space-growth-factor=1 --min-semi-space-size=8";

/**
 * For the engines of Node 20, 22 and 24. One that lacks a flag would say so on standard error, so others are left alone.
 * The optimizing compiler takes a core from the readers, so it is held back. Node 24 has a cheaper one to fall back on.
 */
const FLAGS = new Map([
  ["11.3", `--no-turbo-inlining ${SMALL_HEAP}`],
  ["12.4", `--no-turbo-inlining ${SMALL_HEAP}`],
  ["13.6", `--no-turbofan ${SMALL_HEAP} ${SMALL_YOUNG_GENERATION}`],
]);

/** Try a new flag many times before adding it: some, such as the limits of inlining, crash a compilation that is under way. */
export function tuneForTwoThreads(): void {
  const flags = FLAGS.get(process.versions.v8.split(".", 2).join("."));
  if (flags) setFlagsFromString(flags);
}
