import type { Topic } from "../core/fact";
import type { Outcome } from "./file-reader";

/** The first message to the other thread. The second is what `FileReader.share` gives. */
export interface ThreadTask {
  /** The files by language. The main thread starts at the front and the other at the back, until they meet. */
  readonly queue: readonly string[];
  /** Shared: the `State` of each file of the queue. */
  readonly states: Int8Array;
}

export const State = { free: 0, takenByMain: 1, takenByOther: 2, foundEmpty: 3 } as const;

/** In an outcome from the other thread, a topic has only its name. */
export type ThreadMessage =
  { readonly log: string } | { readonly outcomes: readonly (readonly [string, Outcome])[]; readonly last: boolean };

/** False where the other thread was first. */
export function take({ states }: ThreadTask, index: number, state: number): boolean {
  return Atomics.compareExchange(states, index, State.free, state) === State.free;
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
