import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { groupBy } from "../core/collections";
import { faultOf } from "../core/errors";
import type { Topic } from "../core/fact";
import { FRAMEWORKS } from "../frameworks";
import { tuneForTwoThreads } from "./engine-tuning";
import type { FileReader } from "./file-reader";
import { packagedFile } from "./paths";
import type { Readings } from "./readings";
import { State, take, type ThreadMessage, type ThreadTask } from "./thread-task";
import type { WorkspaceOptions } from "./workspace";

/** Twice the default, so that more of a file's tokens die before they are copied. */
const YOUNG_GENERATION_MB = 96;

/** How many files are read before the other thread's results are taken in. */
const FILES_PER_TURN = 50;

/**
 * Reads the outdated files of a large tree on two threads. Each thread keeps to its own languages for as long as it
 * can, since headers and modules are cached by thread. What a failed thread leaves stays outdated.
 */
export async function readOnTwoThreads(
  reader: FileReader,
  readings: Readings,
  { log, ...options }: WorkspaceOptions,
): Promise<void> {
  const byRank = [...groupBy(readings.outdated, (file) => reader.rankOf(file))].sort(([a], [b]) => a - b);
  const queue = byRank.flatMap(([, files]) => files);
  const task: ThreadTask = { options, queue, states: new Int8Array(new SharedArrayBuffer(queue.length)) };

  const topics = new Map<string, Topic>(FRAMEWORKS.flatMap((each) => each.topics).map((topic) => [topic.name, topic]));
  const worker = new Worker(packagedFile("dist/read-thread.js"), {
    workerData: task,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  });
  const finished = new Promise<void>((resolve) => {
    worker.on("error", (error) => log(`the second thread failed: ${faultOf(error)}`)).on("exit", () => resolve());
    worker.on("message", (message: ThreadMessage) => {
      if ("log" in message) return log(message.log);
      for (const [file, outcome] of message.outcomes) {
        const facts = outcome.facts.map(({ topic, key, fact, flow, only }) => ({
          topic: topics.get(topic.name) ?? topic,
          key,
          fact,
          flow,
          only,
        }));
        readings.accept(file, { ...outcome, facts });
      }
      if (message.last) resolve();
    });
  });

  worker.postMessage(reader.share());
  // Not before the thread has started, since Node's cache of its own compiled modules holds only for unchanged flags.
  tuneForTwoThreads();

  let count = 0;
  for (const [index, file] of queue.entries()) {
    if (!take(task, index, State.takenByMain)) continue;
    readings.accept(file, reader.read(file));
    // Taking in the other thread's results is work too, and must not be left for when that thread is idle.
    if (++count % FILES_PER_TURN === 0) await setImmediate();
  }
  await finished;
  for (const [index, file] of queue.entries())
    if (task.states[index] === State.foundEmpty) readings.outdated.delete(file);
}
