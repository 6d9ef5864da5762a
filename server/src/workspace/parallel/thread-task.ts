import type { Topic } from "../../core/fact";
import type { FileReader, Outcome } from "../index/file-reader";

/** The first message to the other thread. The second is what `FileReader.share` gives. */
export interface ThreadTask {
  /** The files by language. The main thread starts at the front and the other at the back. */
  readonly queue: readonly string[];
  /** How many of them are of the first language. */
  readonly firstLanguage: number;
  /** Shared: the `State` of each file of the queue. */
  readonly states: Int8Array;
}

/** A file is `free` until it is sifted, and then has `none`, `few` or `many` facts, or until a thread has `taken` it. */
export const State = { free: 0, none: 1, few: 2, many: 3, taken: 4 } as const;

/** In an outcome from the other thread, a topic has only its name. */
export type ThreadMessage =
  { readonly log: string } | { readonly outcomes: readonly (readonly [string, Outcome])[]; readonly last: boolean };

/** Finds out what to expect of a file, unless the other thread has. */
export function sift({ queue, states }: ThreadTask, index: number, reader: FileReader): void {
  if (states[index] === State.free)
    Atomics.compareExchange(states, index, State.free, State[reader.estimate(queue[index] ?? "")]);
}

/** The file, unless it has nothing or the other thread was first. */
export function take({ queue, states }: ThreadTask, index: number): string | undefined {
  for (let state; (state = Atomics.load(states, index)) !== State.none && state !== State.taken;) {
    if (Atomics.compareExchange(states, index, state, State.taken) === state) return queue[index];
  }
  return undefined;
}

export function withTopics(outcome: Outcome, replace: (topic: Topic) => Topic): Outcome {
  const changed = outcome.facts.map(({ topic, key, fact, flow, only }) => ({
    topic: replace(topic),
    key,
    fact,
    flow,
    only,
  }));
  return { ...outcome, facts: changed };
}
