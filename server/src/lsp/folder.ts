import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Connection } from "vscode-languageserver";
import { UserError } from "../core/errors";
import type { Finding } from "../core/finding";
import { openWorkspace } from "../workspace/open";
import { isWithin } from "../workspace/files/paths";
import { hasRegistrations } from "../workspace/queries/ops";
import type { Workspace, WorkspaceOptions } from "../workspace/workspace";
import { logFault } from "./answer";
import { Converter, type EditedBy } from "./convert";
import { IndexProgress } from "./progress";
import type { EditorSettings } from "./protocol";
import { indexOptions } from "./settings";

/** Long enough to take in a burst of messages as one change. */
const GATHERING_MS = 4;
/** A request about one file, such as a hover, waits this long for the other files to be read. */
const PATIENCE_MS = 1000;

/** With this many files left to read, such a request does not wait at all. */
const MANY_FILES = 1500;

/** The `path` of a stand-in folder with no files, which lets an empty window answer from the catalog. */
export const NO_FILES = "";

export interface FolderHost extends EditedBy {
  readonly connection: Connection;
  /** The text of each open document, by file. */
  openTexts(): Iterable<readonly [string, string]>;
  uriOf(file: string): string;
  /** The folder has caught up. `edited` are the files whose text has changed since the last time. */
  onSettled(folder: Folder, edited: ReadonlySet<string>): void;
}

/** An editor folder, or one file outside them all, with an index that follows every change. */
export class Folder {
  workspace: Workspace;
  /** The findings as of the last time that every file was read. A half-read index would give false ones. */
  findings: readonly Finding[] = [];
  /** What is wrong with the settings or the catalog. The folder goes on without the values concerned. */
  problem: string | undefined;
  /** When one of these changes, the workspace is opened again. */
  settingsFiles: readonly string[] = [];
  isFirstIndex = true;
  private edited = new Set<string>();
  private isOutdated = false;
  private isClosed = false;
  private refreshing: { readonly done: Promise<void>; readonly patience: Promise<void> } | undefined;

  constructor(
    /** The folder or file to read. */
    readonly path: string,
    readonly root: string,
    public settings: EditorSettings,
    private readonly host: FolderHost,
  ) {
    this.workspace = this.open();
  }

  holds(file: string): boolean {
    return isWithin(file, this.path);
  }

  hasRegistrations(): boolean {
    return this.findings.length > 0 || hasRegistrations(this.workspace);
  }

  options(): WorkspaceOptions {
    return {
      root: this.root,
      paths: this.path === NO_FILES ? [] : [this.path],
      log: (line) => this.host.connection.console.warn(line),
      ...indexOptions(this.settings),
    };
  }

  converter(): Converter {
    return new Converter(this.workspace, this.root, (file) => this.host.uriOf(file), this.host);
  }

  /** Code that is generated must suit the configurations that are not being shown, too. */
  async inAllConfigurations(): Promise<Workspace> {
    if (this.workspace.registry.configurations.length >= this.workspace.configurations.length) return this.workspace;
    const workspace = this.openWith({ configuration: undefined, catalog: this.workspace.catalog });
    await workspace.refresh();
    return workspace;
  }

  configure(settings: EditorSettings): void {
    const before = this.settings;
    this.settings = settings;
    if (!isDeepStrictEqual(indexOptions(before), indexOptions(settings))) this.workspace = this.open();
  }

  setText(file: string, text: string | undefined): void {
    const before = this.workspace.registry.text(file);
    this.workspace.setText(file, text);
    // Merely opening or closing a file is no change, and should not make the editor's views load again.
    if (this.workspace.registry.text(file) !== before) this.outdate(file);
  }

  /** For an editor that watches no files: the one that it opens may be new to the index, or have changed. */
  notice(file: string): void {
    if (this.isFirstIndex || !this.holds(file)) return;
    this.workspace.changedOnDisk(file);
    this.outdate(file);
  }

  changedOnDisk(paths: readonly string[]): void {
    if (paths.some((path) => this.settingsFiles.some((file) => isWithin(file, path)))) {
      this.workspace = this.open();
      return;
    }
    for (const path of paths) {
      this.workspace.changedOnDisk(path);
      this.outdate(path);
    }
  }

  /** Resolves once the index has caught up with every change. */
  async settled(): Promise<void> {
    while (this.refreshing) await this.refreshing.done;
  }

  /** Resolves once the index has caught up or, if that takes long, once this one file is read. */
  async usableFor(file: string): Promise<void> {
    if (this.refreshing) await Promise.race([this.refreshing.done, this.refreshing.patience]);
    this.workspace.refreshFile(file);
  }

  close(): void {
    this.isClosed = true;
  }

  /** `damagedCatalog` says why the chosen catalog failed when it was first used. The bundled one then stands in. */
  private open(damagedCatalog?: string): Workspace {
    const workspace = this.openWith(damagedCatalog === undefined ? {} : { catalog: "bundled" });
    // The damaged catalog stays among them, so that mending it is noticed.
    this.settingsFiles = damagedCatalog === undefined ? workspace.settingsFiles : this.settingsFiles;
    this.problem =
      [...workspace.problems, ...(damagedCatalog === undefined ? [] : [damagedCatalog])].join("; ") || undefined;
    this.isFirstIndex = true;
    this.outdate(this.path);
    return workspace;
  }

  private openWith(options: Partial<WorkspaceOptions>): Workspace {
    const workspace = openWorkspace({ ...this.options(), ...options });
    for (const [file, text] of this.host.openTexts()) workspace.setText(file, text);
    return workspace;
  }

  private outdate(file: string): void {
    this.edited.add(file);
    this.isOutdated = true;
    if (this.refreshing) return;
    const hurry = new AbortController();
    const patience = sleep(PATIENCE_MS, undefined, { ref: false, signal: hurry.signal }).catch(() => undefined);
    this.refreshing = { done: this.catchUp(() => hurry.abort()), patience };
  }

  private async catchUp(onLongWork: () => void): Promise<void> {
    const progress = new IndexProgress(this.host.connection, () => this.isFirstIndex && this.hasRegistrations());
    while (this.isOutdated && !this.isClosed) {
      await sleep(GATHERING_MS);
      this.isOutdated = false;
      const { workspace } = this;
      const isDropped = () => this.isClosed || workspace !== this.workspace;
      try {
        await workspace.refresh((done, total) => {
          if (isDropped()) throw new Error("This index is no longer wanted.");
          if (total - done >= MANY_FILES) onLongWork();
          progress.report(done, total);
        });
        if (!this.isOutdated && !isDropped()) this.publish();
      } catch (error) {
        if (isDropped()) continue;
        // A damaged catalog shows only when it is first used.
        if (error instanceof UserError && workspace.catalog !== "bundled") this.workspace = this.open(error.message);
        else logFault(this.host.connection, error);
      }
    }
    progress.end();
    this.isFirstIndex = false;
    this.refreshing = undefined;
  }

  private publish(): void {
    this.findings = this.workspace.findings();
    const { edited } = this;
    this.edited = new Set();
    this.host.onSettled(this, edited);
  }
}
