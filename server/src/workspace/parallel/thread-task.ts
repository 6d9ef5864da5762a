import type { Topic } from "../../core/fact";
import type { Outcome } from "../index/file-reader";

/** What the main thread sends to the other. */
export interface ThreadTask {
  /** The files by language. The main thread starts at the front and the other at the back. */
  readonly queue: readonly string[];
  /** Shared: the `State` of each file of the queue. */
  readonly states: Int8Array;
}

/** Sent after the first task, by a workspace that rewinds: these paths differ at its revision. */
export interface ThreadRewind {
  readonly changedPaths: readonly string[];
}

/** The other thread marks a file `empty` where it has nothing to send. */
export const State = { free: 0, taken: 1, empty: 2 } as const;

/** In an outcome from the other thread, a topic has only its name. */
export type ThreadMessage =
  | { readonly log: string }
  | { readonly outdated: readonly string[] }
  | { readonly outcomes: readonly (readonly [string, Outcome])[]; readonly last: boolean };

/** The file, unless the other thread was first or the queue has ended. */
export function take({ queue, states }: ThreadTask, index: number): string | undefined {
  const file = queue[index];
  return file !== undefined && Atomics.compareExchange(states, index, State.free, State.taken) === State.free
    ? file
    : undefined;
}

export function withTopics(outcome: Outcome, replace: (topic: Topic) => Topic): Outcome {
  const changed = outcome.facts.map(({ topic, key, fact, flow, only }) => ({
    topic: replace(topic),
    key,
    fact,
    flow,
    only,
  }));
  const inOlderReleases = outcome.inOlderReleases?.map((each) => each && withTopics(each, replace));
  return { ...outcome, facts: changed, inOlderReleases };
}
