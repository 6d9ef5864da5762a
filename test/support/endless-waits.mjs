// Loaded into a server with `--import`. No wait of half a second or more then ends by itself.
import timers from "node:timers/promises";

const { setTimeout: sleep } = timers;
const LONGEST_MS = 2 ** 31 - 1;

timers.setTimeout = (delay, ...rest) => sleep(delay < 500 ? delay : LONGEST_MS, ...rest);
