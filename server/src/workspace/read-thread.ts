// The entry point of the thread that `second-thread.ts` starts.
import { parentPort, workerData } from "node:worker_threads";
import { CODES } from "./codes";
import { tuneForTwoThreads } from "./engine-tuning";
import { FileReader, type Outcome } from "./file-reader";
import { FILES_PER_MESSAGE, take, type ThreadMessage, type ThreadTask } from "./second-thread";
import { loadSettings } from "./settings";

function post(message: ThreadMessage): void {
  parentPort?.postMessage(message);
}

async function readFromTheBack(task: ThreadTask): Promise<void> {
  const log = (message: string) => post({ log: message });
  const reader = new FileReader(loadSettings({ ...task.options, log }, Object.keys(CODES)), log, task.sources);
  const outcomes: [string, Outcome][] = [];
  for (let index = task.queue.length - 1, file; (file = task.queue[index]) && take(task, index); index--) {
    let outcome;
    while ((outcome = reader.read(file)) instanceof Promise) await outcome;
    outcomes.push([
      file,
      { ...outcome, facts: outcome.facts.map((read) => ({ ...read, topic: { name: read.topic.name } })) },
    ]);
    if (outcomes.length === FILES_PER_MESSAGE) post({ outcomes: outcomes.splice(0), last: false });
  }
  post({ outcomes, last: true });
}

tuneForTwoThreads();
void readFromTheBack(workerData as ThreadTask);
