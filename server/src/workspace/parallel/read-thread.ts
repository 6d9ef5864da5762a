// The entry point of the thread that `second-thread.ts` starts.
import { once } from "node:events";
import { parentPort, receiveMessageOnPort, workerData, type MessagePort } from "node:worker_threads";
import { ensure } from "../../core/collections";
import type { Topic } from "../../core/fact";
import { CODES } from "../findings/codes";
import { FileReader, type Outcome } from "../index/file-reader";
import { loadSettings } from "../settings/settings";
import { sift, State, take, withTopics, type ThreadMessage, type ThreadTask } from "./thread-task";
import type { WorkspaceOptions } from "../workspace";

const FILES_PER_MESSAGE = 5;

function post(message: ThreadMessage): void {
  parentPort?.postMessage(message);
}

async function readFromTheBack(task: ThreadTask, reader: FileReader): Promise<void> {
  const { queue, firstLanguage, states } = task;
  const outcomes: [string, Outcome][] = [];
  const read = (index: number) => {
    const file = take(task, index);
    if (file === undefined) return;
    const outcome = reader.read(file);
    if (isEmpty(outcome)) states[index] = State.none;
    else outcomes.push([file, withTopics(outcome, nameOnly)]);
    if (outcomes.length === FILES_PER_MESSAGE) post({ outcomes: outcomes.splice(0), last: false });
  };

  // The first language needs what the main thread is still finding out. The others fill the time until then.
  let next = queue.length - 1;
  let shared: unknown[] | undefined;
  while (!(shared = arrivedMessage()) && next >= firstLanguage) read(next--);
  reader.adopt(shared ?? (await nextMessage()));
  // This spares the main thread the files with nothing in them. It needs little code, and so no second warming up.
  for (let index = 0; index < firstLanguage; index++) sift(task, index, reader);
  for (; next >= 0; next--) if (states[next] !== State.many) read(next);
  for (next = firstLanguage - 1; next >= 0; next--) read(next);
  post({ outcomes, last: true });
}

function arrivedMessage<T>(): T | undefined {
  return (parentPort ? receiveMessageOnPort(parentPort)?.message : undefined) as T | undefined;
}

async function nextMessage<T>(): Promise<T> {
  return arrivedMessage<T>() ?? ((await once(parentPort as MessagePort, "message"))[0] as T);
}

const names = new Map<Topic, Topic>();

/** One object for each topic, which is then sent once with each message. */
function nameOnly(topic: Topic): Topic {
  return ensure(names, topic, () => ({ name: topic.name }));
}

function isEmpty({ facts, absorbs = [], includes = [], needsUpdate, limit }: Outcome): boolean {
  return facts.length + absorbs.length + includes.length === 0 && !needsUpdate && limit === undefined;
}

const log = (message: string) => post({ log: message });
const settings = loadSettings({ ...(workerData as WorkspaceOptions), log }, CODES);
void nextMessage<ThreadTask>().then((task) =>
  readFromTheBack(task, new FileReader(settings, log, { followsChanges: false, sources: task.queue })),
);
