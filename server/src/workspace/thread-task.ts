import type { Outcome } from "./file-reader";
import type { WorkspaceOptions } from "./workspace";

export interface ThreadTask {
  readonly options: Omit<WorkspaceOptions, "log">;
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
