// The entry point of the thread that `second-thread.ts` starts.
import { parentPort, workerData } from "node:worker_threads";
import { CODES } from "./codes";
import { tuneForTwoThreads } from "./engine-tuning";
import { FileReader, type Outcome } from "./file-reader";
import { loadSettings } from "./settings";
import { State, take, type ThreadMessage, type ThreadTask } from "./thread-task";

const FILES_PER_MESSAGE = 20;

function post(message: ThreadMessage): void {
  parentPort?.postMessage(message);
}

/**
 * Files of the main thread's language are first only sifted. That needs little code, whereas reading them means
 * scanning the same headers and optimizing the same functions a second time.
 */
function readFromTheBack(task: ThreadTask, shared: readonly unknown[]): void {
  const { queue, states } = task;
  const log = (message: string) => post({ log: message });
  const reader = new FileReader(loadSettings({ ...task.options, log }, Object.keys(CODES)), log, { followsChanges: false, sources: queue });
  reader.adopt(shared);
  const outcomes: [string, Outcome][] = [];
  for (const sifts of [true, false]) {
    for (let index = queue.length - 1, file; (file = queue[index]) && states[index] !== State.takenByMain; index--) {
      if (sifts && reader.rankOf(file) === 0) {
        if (reader.rulesOut(file)) take(task, index, State.foundEmpty);
      } else if (take(task, index, State.takenByOther)) {
        const outcome = reader.read(file);
        if (isEmpty(outcome)) states[index] = State.foundEmpty;
        else outcomes.push([file, withTopicNames(outcome)]);
        if (outcomes.length === FILES_PER_MESSAGE) post({ outcomes: outcomes.splice(0), last: false });
      }
    }
  }
  post({ outcomes, last: true });
}

function isEmpty({ facts, absorbs, limit }: Outcome): boolean {
  return facts.length === 0 && !absorbs?.length && limit === undefined;
}

function withTopicNames(outcome: Outcome): Outcome {
  return { ...outcome, facts: outcome.facts.map((read) => ({ ...read, topic: { name: read.topic.name } })) };
}

tuneForTwoThreads();
parentPort?.once("message", (shared: unknown[]) => readFromTheBack(workerData as ThreadTask, shared));
