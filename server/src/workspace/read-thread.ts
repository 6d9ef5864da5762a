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

/**
 * Files of the main thread's language are first only sifted. That needs little code, whereas reading them means
 * scanning the same headers and optimizing the same functions a second time.
 */
async function readFromTheBack(task: ThreadTask): Promise<void> {
  const { queue, states } = task;
  const log = (message: string) => post({ log: message });
  const reader = new FileReader(loadSettings({ ...task.options, log }, Object.keys(CODES)), log, {
    followsChanges: false,
    sources: queue,
  });
  let adopted = false;
  const outcomes: [string, Outcome][] = [];
  for (const sifts of [true, false]) {
    for (let index = queue.length - 1, file; (file = queue[index]) && states[index] !== State.takenByMain; index--) {
      if (!adopted && reader.rankOf(file) === 0) {
        post({ outcomes: outcomes.splice(0), last: false });
        reader.adopt(await new Promise((resolve) => parentPort?.once("message", resolve)));
        adopted = true;
      }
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

void readFromTheBack(workerData as ThreadTask);
