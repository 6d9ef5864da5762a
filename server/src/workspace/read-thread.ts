// The entry point of the thread that `second-thread.ts` starts.
import { once } from "node:events";
import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { ensure } from "../core/collections";
import type { Topic } from "../core/fact";
import { CODES } from "./codes";
import { FileReader, type Outcome } from "./file-reader";
import { loadSettings } from "./settings";
import { State, take, withTopics, type ThreadMessage, type ThreadTask } from "./thread-task";
import type { WorkspaceOptions } from "./workspace";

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
    const shared = hasAdopted ? undefined : await nextMessage<unknown[]>(reader.rankOf(file) === 0);
    if (shared) {
      reader.adopt(shared);
      siftFromTheFront(task, reader);
      hasAdopted = true;
    }
    if (!take(task, index, State.takenByOther)) continue;
    const outcome = reader.read(file);
    if (isEmpty(outcome)) states[index] = State.foundEmpty;
    else outcomes.push([file, withTopics(outcome, nameOnly)]);
    if (outcomes.length === FILES_PER_MESSAGE) post({ outcomes: outcomes.splice(0), last: false });
  }
  post({ outcomes, last: true });
}

async function nextMessage<T>(waits: boolean): Promise<T | undefined> {
  if (!parentPort) return undefined;
  const sent: unknown = receiveMessageOnPort(parentPort)?.message;
  return (sent ?? (waits ? (await once(parentPort, "message"))[0] : undefined)) as T | undefined;
}

const names = new Map<Topic, Topic>();

/** One object for each topic, which is then sent once with each message. */
function nameOnly(topic: Topic): Topic {
  return ensure(names, topic, () => ({ name: topic.name }));
}

function isEmpty({ facts, absorbs, needsUpdate, limit }: Outcome): boolean {
  return facts.length === 0 && !absorbs?.length && !needsUpdate && limit === undefined;
}

const log = (message: string) => post({ log: message });
const settings = loadSettings({ ...(workerData as WorkspaceOptions), log }, Object.keys(CODES));
void nextMessage<ThreadTask>(true).then(
  (task) =>
    task && readFromTheBack(task, new FileReader(settings, log, { followsChanges: false, sources: task.queue })),
);
