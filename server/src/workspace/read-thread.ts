// The entry point of the thread that `second-thread.ts` starts.
import { once } from "node:events";
import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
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

async function readFromTheBack(task: ThreadTask, reader: FileReader): Promise<void> {
  const { queue, states } = task;
  const outcomes: [string, Outcome][] = [];
  let hasAdopted = false;
  for (let index = queue.length - 1, file; (file = queue[index]) && states[index] !== State.takenByMain; index--) {
    // The main thread's language needs what that thread is still finding out. The others fill the time until then.
    const shared = hasAdopted ? undefined : await sharedByMain(reader.rankOf(file) === 0);
    if (shared) {
      reader.adopt(shared);
      siftFromTheFront(task, reader);
      hasAdopted = true;
    }
    if (!take(task, index, State.takenByOther)) continue;
    const outcome = reader.read(file);
    if (isEmpty(outcome)) states[index] = State.foundEmpty;
    else outcomes.push([file, withTopicNames(outcome)]);
    if (outcomes.length === FILES_PER_MESSAGE) post({ outcomes: outcomes.splice(0), last: false });
  }
  post({ outcomes, last: true });
}

async function sharedByMain(waits: boolean): Promise<unknown[] | undefined> {
  if (!parentPort) return undefined;
  const message: unknown = waits ? (await once(parentPort, "message"))[0] : receiveMessageOnPort(parentPort)?.message;
  return message as unknown[] | undefined;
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
void readFromTheBack(task, reader);
