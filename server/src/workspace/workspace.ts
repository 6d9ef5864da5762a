import type { Fact, Topic } from "../core/fact";
import type { TextMatch, TextQuery } from "../core/files";
import type { Finding, ReleaseSummary } from "../core/finding";
import type { Framework } from "../core/framework";
import type { Registry } from "../core/registry";
import type { Revision } from "./changes/revision";
import type { FindingCode } from "./findings/codes";
import type { FileSystem } from "./files/file-system";
import type { UnreadPlace } from "./queries/unread";

/** What the command or the editor asks for. It adds to `oplens.json`, and wins where the two differ. */
export interface WorkspaceOptions {
  /** Where the sources, the settings and a snapshot are read from. Without it, the disk. */
  readonly fileSystem?: FileSystem;
  /** The working directory or editor folder. Relative paths and the search for `oplens.json` start here. */
  readonly root: string;
  /** The folders and files to read. */
  readonly paths: readonly string[];
  /** A folder around `paths` whose files are read too, but only for the ops and kernels that they supply. */
  readonly context?: string;
  /** Each `NAME` or `NAME=VALUE`. */
  readonly defines?: readonly string[];
  readonly undefines?: readonly string[];
  readonly includePaths?: readonly string[];
  /** Read only this configuration. Without it, all are read. */
  readonly configuration?: string;
  /** `bundled`, `none` or a file. */
  readonly catalog?: string;
  /** Bundled releases to judge by, such as `torch-2.7`. */
  readonly releases?: readonly string[];
  /** What the user calls the option that gave them. Without it, `--release`. */
  readonly releasesOption?: string;
  /** Uses no shortcut: reads every file, body and configuration, on one thread. The answers are the same. */
  readonly exhaustive?: boolean;
  /** For `readWorkspace` from the disk: the revision that `rewind` will go to. */
  readonly revision?: Revision;
  /** Gets a line for each internal error and each unreadable file. Neither stops the other files from being read. */
  readonly log: (message: string) => void;
  /** For `readWorkspace`: hears from time to time how many of the files have been read. */
  readonly onProgress?: (done: number, total: number) => void;
}

/** The index of a set of files. Queries answer from what has been read so far; `refresh` catches up. */
export interface Workspace {
  readonly fileSystem: FileSystem;
  readonly frameworks: readonly Framework[];
  readonly registry: Registry;
  /** Every configuration that can be asked for. */
  readonly configurations: readonly string[];
  /** The catalog in use: `bundled`, `none` or a file. */
  readonly catalog: string;
  /** The files whose change calls for opening the workspace again: settings, catalog, compilation database. */
  readonly settingsFiles: readonly string[];
  /** One line for each mistake in the options or in `oplens.json`. The workspace does without the values concerned. */
  readonly problems: readonly string[];

  /** Whether the file is one of those that it reads. */
  claims(file: string): boolean;
  /** Those files. */
  sources(): readonly string[];
  /** The sources, and every other small file beside them, such as documents. It searches the folders again. */
  everyFile(): readonly string[];
  /** Every match in the sources. The result is kept by the query, which must be one lasting object. */
  search(query: TextQuery): readonly TextMatch[];
  /** Reads what is new or outdated, files with unsaved text first, and lets other work run meanwhile. */
  refresh(onProgress?: (done: number, total: number) => void): Promise<void>;
  /** Brings one file up to date at once, even while `refresh` is under way. */
  refreshFile(file: string): void;
  /** The editor's text of a file, or undefined to go back to the disk's. */
  setText(file: string, text: string | undefined): void;
  /** A file or folder was created, changed or deleted on disk. */
  changedOnDisk(path: string): void;
  /** The registry as it is now. It stays so when the workspace takes in changes, but for `text`, which is the disk's. */
  frozenRegistry(): Registry;
  /**
   * The same paths at the options' `revision`. Where it can, it takes the revision as edits and gives this very workspace,
   * so ask all that you want of the working tree first.
   */
  rewind(): Promise<Workspace>;

  /** Sorted by place. A finding that no edit touched stays the same object. Throws `UserError` for a bad catalog. */
  findings(): readonly Finding<FindingCode>[];
  /** Those that the files are judged by. `registry` has the newest of each framework. */
  releases(): readonly ReleaseSummary[];
  /** The files and catalogs as one of the chosen releases has them. */
  registryIn(release: string): Registry;
  unread(): readonly UnreadPlace[];
  /** The folders that were left out for their name or their link, such as `third_party`. */
  skipped(): readonly string[];
  /** The facts whose span or name lies in a file, those of branches that are off included. */
  factsIn(file: string): readonly IndexedFact[];
}

export interface IndexedFact {
  readonly topic: Topic;
  readonly key: string;
  readonly fact: Fact;
}
