// Puts a workspace together from its parts: `settings/` and `files/` say what to read, `languages/` reads it into `index/`,
// and `findings/` runs the rules on that. `workspace.ts` has the interface that the command and the server use.
import { setImmediate } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import { ensure } from "../core/collections";
import type { TextMatch, TextQuery } from "../core/files";
import { isCpp } from "../syntax/cpp/file-names";
import { UserError } from "../core/errors";
import type { Finding, ReleaseSummary } from "../core/finding";
import type { Registry } from "../core/registry";
import { FRAMEWORKS } from "../frameworks";
import { Catalogs } from "./catalogs/catalogs";
import { changesMoreThanSources, optionsAt } from "./changes/read-revision";
import type { RevisionFiles } from "./changes/revision-files";
import { SwitchedFiles } from "./changes/switched-files";
import { acrossReleases } from "./findings/across-releases";
import { CODES, type FindingCode } from "./findings/codes";
import { FileReader } from "./index/file-reader";
import { disk } from "./files/disk";
import type { FileSystem } from "./files/file-system";
import { Files } from "./files/files";
import type { FileChange } from "./languages/language";
import type { Readings } from "./index/readings";
import { ReleaseView } from "./index/release-view";
import { listUnread, type UnreadPlace } from "./queries/unread";
import { hasFactsFor } from "./queries/summary";
import { loadSettings, type Settings } from "./settings/settings";
import { findFilesAndStartThread, readOnTwoThreads, rewindThread } from "./parallel/second-thread";
import type { IndexedFact, Workspace, WorkspaceOptions } from "./workspace";

/** How long reading may keep requests waiting. */
const TIME_SLICE_MS = 20;
/** So many are read sooner on one thread than on two. */
const FEW_FILES = 20;

/** Opens whatever is wrong with the settings: see `Workspace.problems`. No source is read until `refresh`. */
export function openWorkspace(options: WorkspaceOptions): Workspace {
  return new OpenWorkspace(options, true);
}

/** For a command that answers once: it is read faster, and follows no change but `rewind`. Throws `UserError` for a wrong setting. */
export async function readWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const switched = options.revision && new SwitchedFiles();
  const workspace = new OpenWorkspace(options, switched !== undefined && !options.exhaustive, switched);
  if (workspace.problems[0] !== undefined) throw new UserError(workspace.problems[0]);
  await workspace.readOnce();
  return workspace;
}

class OpenWorkspace implements Workspace {
  readonly frameworks = FRAMEWORKS;
  readonly registry: Registry;
  readonly fileSystem: FileSystem;
  readonly configurations: readonly string[];
  readonly problems: string[];
  readonly catalog: string;
  readonly settingsFiles: readonly string[];
  private readonly settings: Settings;
  private readonly reader: FileReader;
  private readonly files: Files;
  private readonly catalogs: Catalogs;
  /** Of the newest releases that are judged. All but `findings` answers from this one. */
  private readonly view: ReleaseView;
  private readonly olderViews: readonly ReleaseView[];
  private readonly readings: Readings;
  private readonly changedPaths = new Set<string>();
  private readonly useQueries = new Map<string, TextQuery>();
  private started = false;
  private thread: Worker | undefined;

  constructor(
    private readonly options: WorkspaceOptions,
    followsChanges: boolean,
    private readonly switched?: SwitchedFiles,
  ) {
    const { log } = options;
    const settings = (this.settings = loadSettings(switched ? { ...options, fileSystem: switched } : options, CODES));
    this.fileSystem = settings.fileSystem;
    this.configurations = settings.configurationNames;
    this.settingsFiles = settings.watched;
    this.reader = new FileReader(settings, log, { followsChanges });
    this.files = this.reader.files;
    const {
      sets: [newest, ...older],
      problem,
    } = this.reader.releases;
    this.problems = [...settings.problems, ...(problem === undefined ? [] : [problem])];
    this.catalog = problem === undefined ? settings.catalog : "bundled";
    this.catalogs = new Catalogs(settings, this.files);
    const host = { settings, reader: this.reader, catalogs: this.catalogs, log };
    this.olderViews = older.map((releases) => new ReleaseView(releases, host));
    this.view = new ReleaseView(newest, host, this.olderViews);
    this.registry = this.view.registry;
    this.readings = this.view.readings;
  }

  claims(file: string): boolean {
    return this.files.list.sources.has(file);
  }

  sources(): readonly string[] {
    return [...this.files.list.sources];
  }

  everyFile(): readonly string[] {
    return [...this.files.list.sources, ...this.files.list.others()];
  }

  search(query: TextQuery): readonly TextMatch[] {
    return this.files.search.matches(query);
  }

  async refresh(onProgress?: (done: number, total: number) => void): Promise<void> {
    const { outdated } = this.readings;
    for (let done = 0; this.takeInChanges(), outdated.size > 0; await setImmediate()) {
      const deadline = performance.now() + TIME_SLICE_MS;
      for (const file of this.outdatedInOrder()) {
        this.readings.read(file);
        done++;
        if (performance.now() > deadline) break;
      }
      onProgress?.(done, done + outdated.size);
      if (outdated.size === 0 && this.changedPaths.size + this.readings.edited.size === 0) return;
    }
  }

  async readOnce(): Promise<void> {
    // Only plain data can be sent to another thread, so that thread always reads the disk.
    const { fileSystem = disk, onProgress, ...options } = this.options;
    const mayUseThread = fileSystem === disk && !this.settings.exhaustive;
    const thread = (this.thread = mayUseThread ? findFilesAndStartThread(this.reader, options) : undefined);
    this.takeInChanges();
    if (thread) await readOnTwoThreads(thread, this.reader, this.readings, this.options);
    await this.refresh(onProgress);
  }

  refreshFile(file: string): void {
    this.takeInChanges();
    if (this.readings.outdated.has(file)) this.readings.read(file);
  }

  setText(file: string, text: string | undefined): void {
    const before = this.files.textIfSmall(file);
    if (text === undefined) this.files.unsaved.delete(file);
    else this.files.unsaved.set(file, text);
    // Opening a much-included header must not outdate its includers.
    if (text === undefined || text !== before) this.readings.edited.add(file);
  }

  changedOnDisk(path: string): void {
    this.changedPaths.add(path);
  }

  frozenRegistry(): Registry {
    const files = new Files(disk, this.files.list, this.options.log);
    return { ...this.view.registryOf(this.view.index.copy()), text: (file) => files.textIfSmall(file) };
  }

  async rewind(): Promise<Workspace> {
    const { revision } = this.options;
    if (!revision) return this;
    const past = optionsAt(revision, this.options, this.settingsFiles);
    past.fileSystem.load((file) => this.reader.rankOf(file) >= 0);
    const { root, folders, files } = this.settings;
    const changedPaths = this.switched?.pathsOf(revision, [root, ...folders, ...files]) ?? [];
    const takesEdits = this.reader.followsChanges && !changesMoreThanSources(past, this.settings);
    return takesEdits && (await this.takeAsEdits(past.fileSystem, changedPaths)) ? this : readWorkspace(past);
  }

  findings(): readonly Finding<FindingCode>[] {
    const older = this.olderViews.flatMap((view) => {
      const { framework } = view.releases;
      const [release, newest] = [view, this.view].map((each) => this.releaseOf(framework, each)?.name);
      return release && newest ? { release, newest, findings: view.findings() } : [];
    });
    return acrossReleases(this.view.findings(), older);
  }

  releases(): readonly ReleaseSummary[] {
    return this.view.releases.frameworks.flatMap((framework) => {
      const older = this.olderViews.filter(({ releases }) => releases.framework === framework);
      return [...older.toReversed(), this.view].flatMap((view) => this.releaseOf(framework, view) ?? []);
    });
  }

  registryIn(release: string): Registry {
    const has = ({ releases }: ReleaseView) =>
      releases.frameworks.some((each) => releases.summaryOf(each)?.name === release);
    const view = [this.view, ...this.olderViews].find(has);
    if (!view) throw new Error(`${release} is not among the releases that are judged`);
    return view.registry;
  }

  unread(): readonly UnreadPlace[] {
    return listUnread(this.registry, (name, definedIn) => {
      const query = ensure(this.useQueries, name, () => ({
        isWanted: isCpp,
        pattern: new RegExp(String.raw`\b${name.replaceAll("$", "\\$")}\s*[<(]`, "g"),
      }));
      return this.files.search.matches(query).filter(({ file }) => file !== definedIn).length;
    });
  }

  skipped(): readonly string[] {
    return [...this.files.list.skipped].sort();
  }

  factsIn(file: string): readonly IndexedFact[] {
    return this.view.index.factsIn(file);
  }

  /** False where the second thread has failed, and with it the record of what its readings looked at. */
  private async takeAsEdits(files: RevisionFiles, changedPaths: readonly string[]): Promise<boolean> {
    const { thread, options } = this;
    const answer = thread ? rewindThread(thread, { changedPaths }, options.log) : [];
    this.switched?.switchTo(files);
    for (const path of changedPaths) this.changedOnDisk(path);
    this.takeInChanges();
    const outdated = await answer;
    if (!outdated) return false;
    this.readings.outdate(outdated);
    if (thread && this.readings.outdated.size > FEW_FILES)
      await readOnTwoThreads(thread, this.reader, this.readings, options);
    await this.refresh();
    return true;
  }

  /** Undefined where its release makes no difference: the files do not use the framework, or are its own source. */
  private releaseOf(framework: string, { releases }: ReleaseView): ReleaseSummary | undefined {
    const section = FRAMEWORKS.find(({ id }) => id === framework)?.catalog;
    const isUsed = [this.view, ...this.olderViews].some(({ registry }) => hasFactsFor(framework, registry));
    return section && isUsed && this.catalogs.applies(section, releases) ? releases.summaryOf(framework) : undefined;
  }

  private *outdatedInOrder(): Iterable<string> {
    for (const file of this.files.unsaved.keys()) if (this.readings.outdated.has(file)) yield file;
    yield* this.readings.outdated;
  }

  private takeInChanges(): void {
    const changes = [
      ...[...this.readings.edited].map((file): FileChange => ({ file, kind: "edited" })),
      ...(this.changedPaths.size > 0 ? this.files.update([...this.changedPaths]) : []),
    ];
    this.readings.edited.clear();
    this.changedPaths.clear();
    if (!this.started) {
      this.started = true;
      for (const file of this.files.list.sources) this.readings.outdated.add(file);
    } else if (changes.length > 0) {
      const views = [this.view, ...this.olderViews];
      for (const change of changes) for (const { findingList } of views) findingList.forget(change);
      this.readings.noteChanges(changes);
      if (changes.some(({ kind }) => kind !== "edited") && this.catalogs.reconsider())
        for (const { rules } of views) rules.outdateAll();
    }
  }
}
