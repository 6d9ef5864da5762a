// The entry point of the thread that `second-thread.ts` starts.
import { parentPort, workerData } from "node:worker_threads";
import { ensure } from "../../core/collections";
import type { Topic } from "../../core/fact";
import { CODES } from "../findings/codes";
import { FileReader, type Outcome } from "../index/file-reader";
import { loadSettings } from "../settings/settings";
import { State, take, withTopics, type ThreadMessage, type ThreadTask } from "./thread-task";
import type { WorkspaceOptions } from "../workspace";

const FILES_PER_MESSAGE = 5;

function post(message: ThreadMessage): void {
  parentPort?.postMessage(message);
}

function readFromTheBack(task: ThreadTask, reader: FileReader): void {
  const outcomes: [string, Outcome][] = [];
  for (let index = task.queue.length - 1, file; (file = take(task, index)) !== undefined; index--) {
    const outcome = reader.read(file);
    if (isEmpty(outcome)) task.states[index] = State.empty;
    else outcomes.push([file, withTopics(outcome, nameOnly)]);
    if (outcomes.length === FILES_PER_MESSAGE) post({ outcomes: outcomes.splice(0), last: false });
  }
  post({ outcomes, last: true });
}

const names = new Map<Topic, Topic>();

/** One object for each topic, which is then sent once with each message. */
function nameOnly(topic: Topic): Topic {
  return ensure(names, topic, () => ({ name: topic.name }));
}

function isEmpty({ facts, absorbs = [], limit }: Outcome): boolean {
  return facts.length + absorbs.length === 0 && limit === undefined;
}

const log = (message: string) => post({ log: message });
const settings = loadSettings({ ...(workerData as WorkspaceOptions), log }, CODES);
parentPort?.once("message", (task: ThreadTask) =>
  readFromTheBack(task, new FileReader(settings, log, { followsChanges: false, sources: task.queue })),
);
