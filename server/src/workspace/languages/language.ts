import type { Fact, FactSink, Topic, Unscoped } from "../../core/fact";
import type { ProjectFiles } from "../../core/files";
import type { Flow, Stage } from "../../core/scope";

/** Turns the files of one language into facts, by running every framework's reader for it. */
export interface Language {
  readonly stage: Stage;
  /** A file of it may register anything for any framework, so nothing is known of one that is left out. */
  readonly isCode?: boolean;
  claims(file: string): boolean;
  /**
   * Throws `LimitError` for a file past a limit.
   * `files` records each look-up, so that the file is read again when an answer changes: ask it even for what is cached.
   */
  read(file: string, files: RecordedFiles): Reading;
  /** Drops what it kept of changed files. Gives further files that must count as changed. */
  forget?(changes: readonly FileChange[]): Iterable<string>;
}

export interface FileChange {
  readonly file: string;
  readonly kind: "created" | "edited" | "deleted";
}

export interface RecordedFiles extends ProjectFiles {
  /** Undefined, too, for a file past the limit of size. */
  textIfSmall(file: string): string | undefined;
  /** Records a file whose cached content was used. */
  dependOn(file: string): void;
  /** The position of the release set that the file is read for. */
  readonly releaseSet: number;
}

export interface Reading {
  readonly facts: readonly ReadFact[];
  /** Files whose registrations this reading holds, and which therefore do not count by themselves. */
  readonly absorbs?: readonly string[];
  /** The further release sets that may read it differently, for another cause than the answer of `versionOf`. */
  readonly mayDifferIn?: readonly number[];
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
