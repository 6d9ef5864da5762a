import type { Fact, FactSink, Topic, Unscoped } from "../../core/fact";
import type { FileAccess } from "../../core/files";
import type { Flow, Stage } from "../../core/scope";

/** Turns the files of one language into facts, by running every framework's reader for it. */
export interface Language {
  readonly stage: Stage;
  claims(file: string): boolean;
  /**
   * Throws `LimitError` for a file past a limit.
   * `files` records each look-up, so that the file is read again when an answer changes: ask it even for what is cached.
   */
  read(file: string, files: RecordedFiles): Reading;
  /** For a second thread: what it has learned of the whole tree, as plain data. */
  share?(): unknown;
  /** Takes over what another thread's `share` gave. */
  adopt?(shared: unknown): void;
  /** How many facts a glance at the file promises. Only `none` must be right. */
  estimate?(file: string): Estimate;
  /** Drops what it kept of changed files. Gives further files that must count as changed. */
  forget?(changes: readonly FileChange[]): Iterable<string>;
}

export type Estimate = "none" | "few" | "many";

export interface FileChange {
  readonly file: string;
  readonly kind: "created" | "edited" | "deleted";
}

export interface RecordedFiles extends FileAccess {
  /** Undecoded, for finding out cheaply that a file registers nothing. See `Files.bytes`. */
  bytes(file: string): Buffer | undefined;
  /** Records files whose cached content was used. */
  dependOn(files: readonly { readonly path: string }[]): void;
}

export interface Reading {
  readonly facts: readonly ReadFact[];
  /** Files whose registrations this reading holds, and which therefore do not count by themselves. */
  readonly absorbs?: readonly string[];
  /** Other files whose code it read. Where no look-ups are recorded, a change of one of these still outdates it. */
  readonly includes?: readonly string[];
  /** The file leads to something that may matter to others too. It must count as changed, so that `forget` sees it. */
  readonly needsUpdate?: boolean;
}

export interface ReadFact {
  readonly topic: Topic;
  readonly key: string;
  readonly fact: Unscoped<Fact>;
  readonly flow: Flow;
  /** The configurations that have it, where not all do. */
  readonly only?: readonly string[];
}

const ALWAYS: Flow = {};

export function collectFacts(read: (sink: FactSink) => void): ReadFact[] {
  const facts: ReadFact[] = [];
  read({ add: (topic, key, fact, flow = ALWAYS) => void facts.push({ topic, key, fact, flow }) });
  return facts;
}
