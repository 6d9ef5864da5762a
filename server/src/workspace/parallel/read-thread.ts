// The entry point of the thread that `second-thread.ts` starts.
import { parentPort, workerData } from "node:worker_threads";
import { ensure } from "../../core/collections";
import type { Topic } from "../../core/fact";
import { RevisionFiles } from "../changes/revision-files";
import { SwitchedFiles } from "../changes/switched-files";
import { CODES } from "../findings/codes";
import { FileReader, type Outcome } from "../index/file-reader";
import { loadSettings } from "../settings/settings";
import { State, take, withTopics, type ThreadMessage, type ThreadRewind, type ThreadTask } from "./thread-task";
import type { WorkspaceOptions } from "../workspace";

const FILES_PER_MESSAGE = 5;

function post(message: ThreadMessage): void {
  parentPort?.postMessage(message);
}

function readFromTheBack(task: ThreadTask, reader: FileReader): void {
  const outcomes: [string, Outcome][] = [];
  for (let index = task.queue.length - 1, file; (file = take(task, index)) !== undefined; index--) {
    reader.moveOnTo(file);
    const outcome = reader.read(file, options.revision && ensure(looked, file, () => new Set()));
    if (isEmpty(outcome)) task.states[index] = State.empty;
    else outcomes.push([file, withTopics(outcome, nameOnly)]);
    if (outcomes.length === FILES_PER_MESSAGE) post({ outcomes: outcomes.splice(0), last: false });
  }
  post({ outcomes, last: true });
}

/** Only this thread knows what its own readings looked at, and so which of them the revision outdates. */
function rewind({ changedPaths }: ThreadRewind, reader: FileReader): void {
  if (options.revision) {
    const files = new RevisionFiles(options.revision);
    files.load((file) => reader.rankOf(file) >= 0);
    fileSystem?.switchTo(files);
  }
  const changed = new Set(reader.forget(reader.files.update(changedPaths)));
  const readers = [...looked].flatMap(([unit, files]) => ([...files].some((file) => changed.has(file)) ? unit : []));
  post({ outdated: [...changed, ...readers] });
}

const names = new Map<Topic, Topic>();

/** One object for each topic, which is then sent once with each message. */
function nameOnly(topic: Topic): Topic {
  return ensure(names, topic, () => ({ name: topic.name }));
}

function isEmpty({ facts, absorbs = [], limit, inOlderReleases = [] }: Outcome): boolean {
  return (
    facts.length + absorbs.length === 0 &&
    limit === undefined &&
    inOlderReleases.every((each) => !each || isEmpty(each))
  );
}

const log = (message: string) => post({ log: message });
const options = workerData as WorkspaceOptions;
const fileSystem = options.revision && new SwitchedFiles();
const settings = loadSettings({ ...options, fileSystem, log }, CODES);
const looked = new Map<string, Set<string>>();
let reader: FileReader | undefined;
parentPort?.on("message", (request: ThreadTask | ThreadRewind) => {
  const sources = "queue" in request ? request.queue : undefined;
  reader ??= new FileReader(settings, log, { followsChanges: options.revision !== undefined, sources });
  if ("queue" in request) readFromTheBack(request, reader);
  else rewind(request, reader);
  if (!options.revision) parentPort?.close();
});
