import { setImmediate } from "node:timers/promises";
import { uniqueBy } from "../core/collections";
import { isOpTopic, readElsewhere, unread, type Fact, type Topic, type Unread } from "../core/fact";
import type { Finding } from "../core/finding";
import type { Registry } from "../core/registry";
import { compareSpans, compareText, spanKey } from "../core/span";
import { FRAMEWORKS } from "../frameworks";
import { Catalogs } from "./catalogs";
import { FactIndex, type Observing } from "./fact-index";
import { Files } from "./files";
import { Judgements } from "./judgements";
import { cppLanguage } from "./languages/cpp";
import { documentLanguage } from "./languages/documents";
import type { FileChange, Language } from "./languages/language";
import { pythonLanguage } from "./languages/python";
import { Readings } from "./readings";
import { WORKSPACE_CODES } from "./rules/codes";
import { limitFinding } from "./rules/limit";
import { withSeparateTargets } from "./rules/separate-targets";
import { loadSettings, type Settings } from "./settings";
import { SourceList } from "./source-list";
import { Suppressions } from "./suppressions";
import type { IndexedFact, Workspace, WorkspaceOptions } from "./workspace";

/** How long reading may keep requests waiting. */
const TIME_SLICE_MS = 20;

/** Every finding code, with one sentence on it. */
export const CODES: Readonly<Record<string, string>> = Object.fromEntries(
  [...FRAMEWORKS.map((framework) => framework.codes), WORKSPACE_CODES].flatMap((codes) => Object.entries(codes)),
);

/** Throws `UserError` for a wrong path, option, settings file or catalog. No source is read until `refresh`. */
export function openWorkspace(options: WorkspaceOptions): Workspace {
  return new OpenWorkspace(loadSettings(options, Object.keys(CODES)), options.log);
}

class OpenWorkspace implements Workspace {
  readonly frameworks = FRAMEWORKS;
  readonly registry = this.observedRegistry(() => undefined);
  readonly configurations: readonly string[];
  readonly catalog: string;
  readonly settingsFiles: readonly string[];
  private readonly files: Files;
  private readonly catalogs: Catalogs;
  private readonly index = new FactIndex((topic, key) => this.judgements.touch(topic, key));
  private readonly judgements: Judgements;
  private readonly readings: Readings;
  private readonly suppressions = new Suppressions((file) => this.files.textIfSmall(file));
  private readonly regraded = new WeakMap<Finding, Finding>();
  private readonly changedPaths = new Set<string>();
  private readonly editedFiles = new Set<string>();
  private started = false;

  constructor(
    private readonly settings: Settings,
    log: WorkspaceOptions["log"],
  ) {
    this.configurations = settings.configurationNames;
    this.catalog = settings.catalog;
    this.settingsFiles = settings.watched;
    const isClaimed = (file: string): boolean => languages.some((language) => language.claims(file));
    this.files = new Files(new SourceList(settings, isClaimed, log), log);
    const languages: Language[] = [
      cppLanguage(
        FRAMEWORKS.flatMap((framework) => framework.cpp ?? []),
        this.files,
        settings,
      ),
      pythonLanguage(
        FRAMEWORKS.flatMap((framework) => framework.python ?? []),
        this.files,
      ),
      documentLanguage(FRAMEWORKS.flatMap((framework) => framework.documents ?? [])),
    ];
    this.catalogs = new Catalogs(settings, this.files);
    this.readings = new Readings(languages, this.files, this.index, settings, log);
    this.judgements = new Judgements(
      FRAMEWORKS.flatMap((framework) => framework.judges),
      {
        registry: (observing) => this.observedRegistry(observing),
        has: (topic, key) => this.index.has(topic, key),
        log,
      },
    );
  }

  claims(file: string): boolean {
    return this.files.list.sources.has(file);
  }

  async refresh(onProgress?: (done: number, total: number) => void): Promise<void> {
    const { outdated } = this.readings;
    for (let done = 0; this.takeInChanges(), outdated.size > 0; await setImmediate()) {
      const deadline = performance.now() + TIME_SLICE_MS;
      for (const file of this.outdatedInOrder()) {
        const loading = this.readings.read(file);
        if (loading) await loading;
        else done++;
        if (loading || performance.now() > deadline) break;
      }
      onProgress?.(done, done + outdated.size);
      if (outdated.size === 0 && this.changedPaths.size + this.editedFiles.size === 0) return;
    }
  }

  async refreshFile(file: string): Promise<void> {
    while ((this.takeInChanges(), this.readings.outdated.has(file))) await this.readings.read(file);
  }

  setText(file: string, text: string | undefined): void {
    const before = this.files.textIfSmall(file);
    if (text === undefined) this.files.unsaved.delete(file);
    else this.files.unsaved.set(file, text);
    // Opening a much-included header must not outdate its includers.
    if (text === undefined || text !== before) this.editedFiles.add(file);
  }

  changedOnDisk(path: string): void {
    this.changedPaths.add(path);
  }

  findings(): readonly Finding[] {
    const { settingsFile, severity } = this.settings;
    const { files } = this;
    const isDefinition = (fact: Fact) =>
      this.factsIn(fact.span.file).some(
        (each) => each.fact === fact && isOpTopic(each.topic) && each.topic.role === "definition",
      );
    return [
      ...withSeparateTargets(this.judgements.all(), { settingsFile, files, isDefinition }),
      ...[...this.readings.limits].map(([file, limit]) => limitFinding(file, limit, settingsFile, files)),
    ]
      .flatMap((finding) => this.withSeverity(finding, severity[finding.code]))
      .filter((finding) => !this.suppressions.hide(finding))
      .sort((a, b) => compareSpans(a.span, b.span) || compareText(a.code, b.code) || compareText(a.message, b.message));
  }

  unread(): readonly Unread[] {
    const { registry } = this;
    const all = registry
      .keys(unread)
      .flatMap((key) => (registry.get(readElsewhere, key).length > 0 ? [] : registry.get(unread, key)));
    return uniqueBy(all, ({ span, reason }) => spanKey(span) + reason).sort((a, b) => compareSpans(a.span, b.span));
  }

  factsIn(file: string): readonly IndexedFact[] {
    return this.index.factsIn(file);
  }

  filesMentioning(words: readonly string[]): readonly string[] {
    return [...this.files.list.sources].sort().filter((file) => {
      const text = this.files.textIfSmall(file);
      return words.some((word) => text?.includes(word));
    });
  }

  private withSeverity(finding: Finding, severity: Finding["severity"] | "off" | undefined): Finding[] {
    if (severity === "off") return [];
    if (severity === undefined) return [finding];
    if (!this.regraded.has(finding)) this.regraded.set(finding, { ...finding, severity });
    return [this.regraded.get(finding) ?? finding];
  }

  private *outdatedInOrder(): Iterable<string> {
    for (const file of this.files.unsaved.keys()) if (this.readings.outdated.has(file)) yield file;
    yield* this.readings.outdated;
  }

  private takeInChanges(): void {
    const changes: FileChange[] = [...this.editedFiles].map((file) => ({ file, kind: "edited" }));
    if (this.changedPaths.size > 0) this.files.forgetListings();
    for (const path of this.changedPaths) for (const change of this.files.list.update(path)) changes.push(change);
    this.editedFiles.clear();
    this.changedPaths.clear();
    if (!this.started) {
      this.started = true;
      for (const file of this.files.list.sources) this.readings.outdated.add(file);
    } else if (changes.length > 0) {
      for (const { file } of changes) this.suppressions.forget(file);
      this.readings.noteChanges(changes);
      if (changes.some(({ kind }) => kind !== "edited") && this.catalogs.reconsider()) this.judgements.outdateAll();
    }
  }

  private observedRegistry(observing: () => Observing | undefined): Registry {
    const judged = () => [...this.settings.judged.keys()];
    return {
      get configurations() {
        return judged();
      },
      get: <F extends Fact>(topic: Topic<F>, key: string) => this.index.get(topic, key, "active", observing()) as F[],
      getAnywhere: <F extends Fact>(topic: Topic<F>, key: string) =>
        this.index.get(topic, key, "anywhere", observing()) as F[],
      keys: (topic) => this.index.keys(topic, observing()),
      catalog: (section) => this.catalogs.get(section),
      isOwnSource: (section) => this.catalogs.isOwnSource(section),
      hasWholeSource: (section) => this.catalogs.hasWholeSource(section),
      text: (file) => this.files.textIfSmall(file),
    };
  }
}
