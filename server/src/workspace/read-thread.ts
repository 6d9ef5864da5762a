// The entry point of the thread that `second-thread.ts` starts.
import { setFlagsFromString } from "node:v8";
import { parentPort, workerData } from "node:worker_threads";
import { CODES } from "./codes";
import { FileReader, type Outcome } from "./file-reader";
import { take, type ThreadMessage, type ThreadTask } from "./second-thread";
import { loadSettings } from "./settings";

const FILES_PER_MESSAGE = 200;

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

// With both cores busy, the engine's helper threads take their time from ours: inlining is most of the compiler's, and
// collecting in parallel only spins. The flags hold for the whole process. Set any earlier, they would keep this thread
// from using Node's cache of its own compiled modules.
setFlagsFromString("--no-turbo-inlining --no-parallel-scavenge");
void readFromTheBack(workerData as ThreadTask);
