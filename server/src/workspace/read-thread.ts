// The entry point of the thread that `second-thread.ts` starts.
import { parentPort, workerData } from "node:worker_threads";
import { CODES } from "./codes";
import { FileReader, type Outcome } from "./file-reader";
import { loadSettings } from "./settings";
import { State, take, type ThreadMessage, type ThreadTask } from "./thread-task";

const FILES_PER_MESSAGE = 20;

function post(message: ThreadMessage): void {
  parentPort?.postMessage(message);
}

/** Spares the main thread the files with nothing in them. That needs little code, and so no second warming up. */
function siftFromTheFront(task: ThreadTask, reader: FileReader): void {
  task.queue.forEach((file, index) => {
    if (task.states[index] === State.free && reader.rulesOut(file)) take(task, index, State.foundEmpty);
  });
}

function readFromTheBack(task: ThreadTask, reader: FileReader): void {
  const { queue, states } = task;
  const outcomes: [string, Outcome][] = [];
  for (let index = queue.length - 1, file; (file = queue[index]) && states[index] !== State.takenByMain; index--) {
    if (process.env.NOSTEAL && reader.rankOf(file) === 0) break;
    if (!take(task, index, State.takenByOther)) continue;
    const outcome = reader.read(file);
    if (isEmpty(outcome)) states[index] = State.foundEmpty;
    else outcomes.push([file, withTopicNames(outcome)]);
    if (outcomes.length === FILES_PER_MESSAGE) post({ outcomes: outcomes.splice(0), last: false });
  }
  post({ outcomes, last: true });
}

function isEmpty({ facts, absorbs, limit }: Outcome): boolean {
  return facts.length === 0 && !absorbs?.length && limit === undefined;
}

function withTopicNames({ facts, absorbs, stage, limit }: Outcome): Outcome {
  const named = facts.map(({ topic, key, fact, flow, only }) => ({
    topic: { name: topic.name },
    key,
    fact,
    flow,
    only,
  }));
  return { facts: named, absorbs, stage, limit };
}

const task = workerData as ThreadTask;
const log = (message: string) => post({ log: message });
const settings = loadSettings({ ...task.options, log }, Object.keys(CODES));
const reader = new FileReader(settings, log, { followsChanges: false, sources: task.queue });
parentPort?.once("message", (shared: unknown[]) => {
  reader.adopt(shared);
  siftFromTheFront(task, reader);
  readFromTheBack(task, reader);
});
