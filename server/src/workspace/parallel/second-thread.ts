import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { groupBy } from "../../core/collections";
import { faultOf } from "../../core/errors";
import type { Topic } from "../../core/fact";
import { FRAMEWORKS } from "../../frameworks";
import { tuneForTwoThreads } from "./engine-tuning";
import type { FileReader } from "../index/file-reader";
import { packagedFile } from "../files/paths";
import type { Readings } from "../index/readings";
import { State, take, withTopics, type ThreadMessage, type ThreadRewind, type ThreadTask } from "./thread-task";
import type { WorkspaceOptions } from "../workspace";

/** Below this, starting a thread costs more than it saves. */
const LARGE_TREE_FILES = 1500;
/** How many files are read before the other thread's results are taken in. */
const FILES_PER_TURN = 10;

/** Finds the files. As soon as they prove many, starts a thread, which is then ready when the search ends. */
export function findFilesAndStartThread(reader: FileReader, { log, ...options }: WorkspaceOptions): Worker | undefined {
  let worker: Worker | undefined;
  let found = 0;
  reader.files.list.search(() => {
    if (++found !== LARGE_TREE_FILES || availableParallelism() < 2) return;
    tuneForTwoThreads();
    worker = new Worker(packagedFile("dist/read-thread.js"), { workerData: options });
    // It waits for its task, which must not keep a command alive that fails before then.
    worker.unref();
    worker.on("error", (error) => log(`the second thread failed: ${faultOf(error)}`));
  });
  return worker;
}

/**
 * Reads the outdated files on two threads, one from each end of a queue that is sorted by language. So each keeps to its
 * own languages for as long as it can, since headers and modules are cached by thread. What a failed thread leaves stays
 * outdated.
 */
export async function readOnTwoThreads(
  worker: Worker,
  reader: FileReader,
  readings: Readings,
  { log, onProgress }: WorkspaceOptions,
): Promise<void> {
  const byRank = groupBy(readings.outdated, (file) => reader.rankOf(file));
  const queue = [...byRank].sort(([a], [b]) => a - b).flatMap(([, files]) => files);
  const states = new Int8Array(new SharedArrayBuffer(queue.length));
  const task: ThreadTask = { queue, states };
  const finished = takeInResults(worker, readings, log);
  worker.postMessage(task);

  // The other thread must be waited for anyway, so the last file is always left to it.
  for (let index = 0, file; index < queue.length - 1 && (file = take(task, index)) !== undefined; index++) {
    reader.moveOnTo(file);
    readings.read(file);
    // Taking in the other thread's results is work too, and must not be left for when that thread is idle.
    if (index % FILES_PER_TURN !== 0) continue;
    await setImmediate();
    // The files that are still free lie in one stretch, between the two threads.
    onProgress?.(queue.length - Math.max(0, states.lastIndexOf(State.free) - index), queue.length);
  }
  onProgress?.(queue.length, queue.length);
  await finished;
  queue.forEach((file, index) => states[index] === State.empty && readings.accept(file, { facts: [] }));
}

/** What the thread has read that these changes outdate. Undefined where the thread has failed. */
export async function rewindThread(
  worker: Worker,
  request: ThreadRewind,
  log: WorkspaceOptions["log"],
): Promise<readonly string[] | undefined> {
  let outdated: readonly string[] | undefined;
  worker.postMessage(request);
  await listen(
    worker,
    log,
    (message) => (outdated = "outdated" in message ? message.outdated : undefined) !== undefined,
  );
  return outdated;
}

function takeInResults(worker: Worker, readings: Readings, log: WorkspaceOptions["log"]): Promise<void> {
  const topics = new Map<string, Topic>(FRAMEWORKS.flatMap((each) => each.topics).map((topic) => [topic.name, topic]));
  const wholeTopic = (topic: Topic) => topics.get(topic.name) ?? topic;
  return listen(worker, log, (message) => {
    if (!("outcomes" in message)) return false;
    for (const [file, outcome] of message.outcomes) readings.accept(file, withTopics(outcome, wholeTopic));
    return message.last;
  });
}

/** Keeps the process alive until `take` says that a message was the last, or the thread has ended. */
function listen(
  worker: Worker,
  log: WorkspaceOptions["log"],
  take: (message: ThreadMessage) => boolean,
): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      worker.off("message", onMessage).off("exit", stop).unref();
      resolve();
    };
    const onMessage = (message: ThreadMessage) => ("log" in message ? log(message.log) : take(message) && stop());
    worker.on("message", onMessage).on("exit", stop).ref();
    if (worker.threadId < 0) stop();
  });
}
