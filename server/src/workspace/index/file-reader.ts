import { faultOf, LimitError } from "../../core/errors";
import type { Stage } from "../../core/scope";
import { FRAMEWORKS } from "../../frameworks";
import { anyFileNamed, Files } from "../files/files";
import { cppReadersFor } from "../catalogs/cpp-readers";
import { cppLanguage } from "../languages/cpp/language";
import { documentLanguage } from "../languages/documents";
import type { FileChange, Language, Reading } from "../languages/language";
import { leftOut, otherFiles } from "../languages/other-files";
import { pythonLanguage } from "../languages/python/language";
import type { Settings } from "../settings/settings";
import { SourceList } from "../files/source-list";

/** What came of reading one file. Without a stage, nothing did. */
export interface Outcome extends Reading {
  readonly stage?: Stage;
  /** The limit that it passed. */
  readonly limit?: string;
}

const NOTHING: Outcome = { facts: [] };

/** Reads any file in its own language. A fault of ours costs only that file. */
export class FileReader {
  readonly files: Files;
  readonly followsChanges: boolean;
  private readonly languages: readonly Language[];

  /** `sources` spares the search for files, where another thread has made it. */
  constructor(
    settings: Settings,
    private readonly log: (message: string) => void,
    { followsChanges, sources }: { followsChanges: boolean; sources?: readonly string[] },
  ) {
    this.followsChanges = followsChanges;
    this.files = new Files(
      settings.fileSystem,
      new SourceList(settings, (file) => this.rankOf(file) >= 0, log, sources),
      log,
    );
    this.languages = [
      cppLanguage(cppReadersFor(settings), this.files, settings, followsChanges),
      documentLanguage(FRAMEWORKS.flatMap((framework) => framework.documents ?? [])),
      pythonLanguage(
        FRAMEWORKS.flatMap((framework) => framework.python ?? []),
        settings,
        followsChanges,
      ),
      otherFiles(FRAMEWORKS),
    ];
  }

  /** The position of the file's language among all, or -1. */
  rankOf(file: string): number {
    return this.languages.findIndex((language) => language.claims(file));
  }

  /** Adds what it looks at to `looked`. */
  read(file: string, looked?: Set<string>): Outcome {
    const language = this.files.list.sources.has(file) ? this.languages[this.rankOf(file)] : undefined;
    if (!language) return NOTHING;
    try {
      return { ...language.read(file, this.files.recording(file, looked)), stage: language.stage };
    } catch (error) {
      const limit = error instanceof LimitError ? error.message : undefined;
      if (limit === undefined) this.log(`internal error while reading ${file}: ${faultOf(error)}`);
      const reason = limit === undefined ? "reading this file failed" : "this file passes a limit";
      const facts = language.isCode ? leftOut(FRAMEWORKS, { file, start: 0, end: 0 }, reason) : [];
      return { facts, stage: language.stage, limit };
    }
  }

  /** Gives all that counts as changed, as readings record it: these files, those that depend on them, and searches. */
  forget(changes: readonly FileChange[]): string[] {
    const searches = this.files.search.update(changes.map(({ file }) => file));
    const changed = changes.flatMap(({ file, kind }) => (kind === "edited" ? [file] : [file, anyFileNamed(file)]));
    return [...changed, ...searches, ...this.languages.flatMap((language) => [...(language.forget?.(changes) ?? [])])];
  }
}
