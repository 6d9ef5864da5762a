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
import { Converter } from "./convert";
import { IndexProgress } from "./progress";
import type { Settings } from "./protocol";
import { indexOptions } from "./settings";

/** Long enough to take in a burst of messages as one change. */
const GATHERING_MS = 4;
/** A refresh that takes longer than this no longer holds up what can be answered without it. */
const PATIENCE_MS = 1000;

/** Nor does one that has this many files left to read. */
const MANY_FILES = 1500;

/** The path of a folder that has only the catalog. */
export const NO_FILES = "";

export interface FolderHost {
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
  /** Those of the last whole refresh: a half-read index would give false ones. */
  findings: readonly Finding[] = [];
  /** Why the settings or the catalog could not be used. The folder goes on with the defaults. */
  problem: string | undefined;
  isFirstIndex = true;
  private edited = new Set<string>();
  private isOutdated = false;
  private isClosed = false;
  private refreshing: { readonly done: Promise<void>; readonly patience: Promise<void> } | undefined;

  constructor(
    /** The folder or file to read. */
    readonly path: string,
    readonly root: string,
    public settings: Settings,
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

  converter(): Converter {
    return new Converter(this.workspace.registry, this.root, (file) => this.host.uriOf(file));
  }

  configure(settings: Settings): void {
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
    const isSettings = (path: string) => this.workspace.settingsFiles.some((file) => isWithin(file, path));
    // Settings that could not be read have not said which files they need.
    if (paths.some((path) => isSettings(path) || (this.problem !== undefined && path.endsWith(".json")))) {
      this.workspace = this.open();
      return;
    }
    for (const path of paths) {
      this.workspace.changedOnDisk(path);
      this.outdate(path);
    }
  }

  /** Once the index has caught up with every change. */
  async settled(): Promise<void> {
    while (this.refreshing) await this.refreshing.done;
  }

  /** Once the index has caught up or, if that takes long, once this file has. */
  async usableFor(file: string): Promise<void> {
    if (this.refreshing) await Promise.race([this.refreshing.done, this.refreshing.patience]);
    this.workspace.refreshFile(file);
  }

  close(): void {
    this.isClosed = true;
  }

  /** Tries the settings as they are, then without each source of trouble in turn. `known` is such trouble, found late. */
  private open(known?: string): Workspace {
    const bare: WorkspaceOptions = {
      root: this.root,
      paths: this.path === NO_FILES ? [] : [this.path],
      log: (line) => this.host.connection.console.warn(line),
    };
    const asSet = { ...bare, ...indexOptions(this.settings) };
    const attempts = [
      ...(known === undefined ? [asSet] : []),
      { ...asSet, catalog: "bundled" },
      { ...bare, catalog: "bundled" },
      { ...asSet, catalog: "bundled", ignoreSettingsFile: true },
      { ...bare, ignoreSettingsFile: true },
    ];
    this.problem = known;
    const workspace = this.firstThatOpens(attempts) ?? openWorkspace({ ...bare, paths: [], ignoreSettingsFile: true });
    for (const [file, text] of this.host.openTexts()) workspace.setText(file, text);
    this.isFirstIndex = true;
    this.outdate(this.path);
    return workspace;
  }

  private firstThatOpens(attempts: readonly WorkspaceOptions[]): Workspace | undefined {
    for (const options of attempts) {
      try {
        return openWorkspace(options);
      } catch (error) {
        if (error instanceof UserError) this.problem ??= error.message;
        else logFault(this.host.connection, error);
      }
    }
    return undefined;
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
