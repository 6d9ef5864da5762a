import { faultOf, LimitError } from "../../core/errors";
import type { Stage } from "../../core/scope";
import { FRAMEWORKS } from "../../frameworks";
import { anyFileNamed, Files } from "../files/files";
import { releaseSetsOf, type ReleaseSet, type ReleaseSets } from "../catalogs/release-sets";
import { cppLanguage } from "../languages/cpp/language";
import { documentLanguage } from "../languages/documents";
import type { FileChange, Language, Reading, RecordedFiles } from "../languages/language";
import { leftOut, otherFiles } from "../languages/other-files";
import { pythonLanguage } from "../languages/python/language";
import type { Settings } from "../settings/settings";
import { SourceList } from "../files/source-list";

/** What came of reading one file. Without a stage, nothing did. */
export interface Outcome extends Reading {
  readonly stage?: Stage;
  /** The limit that it passed. */
  readonly limit?: string;
  /** For each further release set, what came of reading it there. Undefined where that is surely the same. */
  readonly inOlderReleases?: readonly (Outcome | undefined)[];
}

const NOTHING: Outcome = { facts: [] };

/** Reads any file in its own language. A fault of ours costs only that file. */
export class FileReader {
  readonly files: Files;
  readonly followsChanges: boolean;
  readonly releases: ReleaseSets;
  private readonly makers: readonly (() => Language)[];
  private readonly languages: Language[];
  private latestRank: number | undefined;

  /** `sources` spares the search for files, where another thread has made it. */
  constructor(
    private readonly settings: Settings,
    private readonly log: (message: string) => void,
    { followsChanges, sources }: { followsChanges: boolean; sources?: readonly string[] },
  ) {
    this.followsChanges = followsChanges;
    this.releases = releaseSetsOf(settings);
    this.files = new Files(
      settings.fileSystem,
      new SourceList(settings, (file) => this.rankOf(file) >= 0, log, sources),
      log,
    );
    this.makers = [
      () =>
        cppLanguage(
          this.releases.sets.map((set) => set.cpp()),
          this.files,
          settings,
          followsChanges,
        ),
      () => documentLanguage(FRAMEWORKS.flatMap((framework) => framework.documents ?? [])),
      () =>
        pythonLanguage(
          FRAMEWORKS.flatMap((framework) => framework.python ?? []),
          settings,
          followsChanges,
        ),
      () => otherFiles(FRAMEWORKS),
    ];
    this.languages = this.makers.map((make) => make());
  }

  /** For one who reads language by language: lets go of the headers or modules that were kept for the file before this one. */
  moveOnTo(file: string): void {
    const [left, rank] = [this.latestRank, this.rankOf(file)];
    this.latestRank = rank;
    if (left === undefined || left === rank || this.followsChanges) return;
    const make = this.makers[left];
    if (make) this.languages[left] = make();
  }

  /** The position of the file's language among all, or -1. */
  rankOf(file: string): number {
    return this.languages.findIndex((language) => language.claims(file));
  }

  /** Adds what it looks at to `looked`. */
  read(file: string, looked?: Set<string>): Outcome {
    const language = this.files.list.sources.has(file) ? this.languages[this.rankOf(file)] : undefined;
    if (!language) return NOTHING;
    const [newest, ...older] = this.releases.sets;
    const asked = new Set<string>();
    const readIn = (set: ReleaseSet, releaseSet: number) => {
      const versionOf = (framework: string) => (asked.add(framework), set.versionOf(framework));
      const versions = { releaseSet, versionOf, knowsVersions: set.knowsVersions };
      return this.readAs(language, file, this.files.recording(file, versions, looked));
    };
    const outcome = readIn(newest, 0);
    const inOlderReleases = older.map((set, index) => {
      const askedWhatDiffers = [...asked].some((framework) => set.versionOf(framework) !== newest.versionOf(framework));
      const mayDiffer = this.settings.exhaustive || askedWhatDiffers || outcome.mayDifferIn?.includes(index + 1);
      return mayDiffer ? readIn(set, index + 1) : undefined;
    });
    return inOlderReleases.some(Boolean) ? { ...outcome, inOlderReleases } : outcome;
  }

  /** Gives all that counts as changed, as readings record it: these files, those that depend on them, and searches. */
  forget(changes: readonly FileChange[]): string[] {
    const searches = this.files.search.update(changes.map(({ file }) => file));
    const changed = changes.flatMap(({ file, kind }) => (kind === "edited" ? [file] : [file, anyFileNamed(file)]));
    return [...changed, ...searches, ...this.languages.flatMap((language) => [...(language.forget?.(changes) ?? [])])];
  }

  private readAs(language: Language, file: string, files: RecordedFiles): Outcome {
    try {
      return { ...language.read(file, files), stage: language.stage };
    } catch (error) {
      const limit = error instanceof LimitError ? error.message : undefined;
      if (limit === undefined) this.log(`internal error while reading ${file}: ${faultOf(error)}`);
      const reason = limit === undefined ? "reading this file failed" : "this file passes a limit";
      const facts = language.isCode ? leftOut(FRAMEWORKS, { file, start: 0, end: 0 }, reason) : [];
      // Another release may not take the branch that passes the limit.
      return { facts, stage: language.stage, limit, mayDifferIn: [...this.releases.sets.keys()] };
    }
  }
}
