import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { faultOf } from "../core/errors";
import type { Topic } from "../core/fact";
import { FRAMEWORKS } from "../frameworks";
import type { FileReader, Outcome } from "./file-reader";
import { packagedFile } from "./paths";
import type { Readings } from "./readings";
import type { WorkspaceOptions } from "./workspace";

/** Twice the default, so that more of a file's tokens die before they are copied. */
const YOUNG_GENERATION_MB = 96;

export const FILES_PER_MESSAGE = 100;

export interface ThreadTask {
  readonly options: Omit<WorkspaceOptions, "log">;
  readonly sources: readonly string[];
  /** The same files by language. The main thread starts at the front and the other at the back, until they meet. */
  readonly queue: readonly string[];
  /** Shared: 1 for each file of the queue that a thread has taken. */
  readonly taken: Int8Array;
}

/** In an outcome from the other thread, a topic has only its name. */
export type ThreadMessage =
  { readonly log: string } | { readonly outcomes: readonly (readonly [string, Outcome])[]; readonly last: boolean };

export function take({ taken }: ThreadTask, index: number): boolean {
  return Atomics.exchange(taken, index, 1) === 0;
}

/**
 * Reads the outdated files of a large tree on two threads. Each thread keeps to its own languages for as long as it
 * can, since headers and modules are cached by thread. What a failed thread leaves stays outdated.
 */
export async function readOnTwoThreads(
  reader: FileReader,
  readings: Readings,
  { log, ...options }: WorkspaceOptions,
): Promise<void> {
  const sources = [...readings.outdated];
  const ranks = new Map(sources.map((file) => [file, reader.rankOf(file)]));
  const queue = sources.toSorted((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
  const task: ThreadTask = { options, sources, queue, taken: new Int8Array(new SharedArrayBuffer(queue.length)) };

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
        const facts = outcome.facts.map((read) => ({ ...read, topic: topics.get(read.topic.name) ?? read.topic }));
        readings.accept(file, { ...outcome, facts });
      }
      if (message.last) resolve();
    });
  });

  for (const [index, file] of queue.entries()) {
    if (!take(task, index)) break;
    let outcome;
    while ((outcome = reader.read(file)) instanceof Promise) await outcome;
    readings.accept(file, outcome);
    // Taking in the other thread's results is work too, and must not be left for when that thread is idle.
    if (index % FILES_PER_MESSAGE === 0) await setImmediate();
  }
  await finished;
}
