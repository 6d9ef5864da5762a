import { faultOf, LimitError } from "../../core/errors";
import type { Stage } from "../../core/scope";
import { FRAMEWORKS } from "../../frameworks";
import { Memo } from "../../syntax/python/modules/memo";
import { Files } from "../files/files";
import { cppReadersFor } from "../catalogs/cpp-readers";
import { cppLanguage } from "../languages/cpp/language";
import { documentLanguage } from "../languages/documents";
import type { Estimate, FileChange, Language, Reading } from "../languages/language";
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
  private readonly languages: readonly Language[];

  /** `sources` spares the search for files, where another thread has made it. */
  constructor(
    settings: Settings,
    private readonly log: (message: string) => void,
    { followsChanges, sources }: { followsChanges: boolean; sources?: readonly string[] },
  ) {
    this.files = new Files(
      settings.fileSystem,
      new SourceList(settings, (file) => this.rankOf(file) >= 0, log, sources),
      log,
    );
    this.languages = [
      cppLanguage(cppReadersFor(settings), this.files, settings),
      documentLanguage(FRAMEWORKS.flatMap((framework) => framework.documents ?? [])),
      pythonLanguage(
        FRAMEWORKS.flatMap((framework) => framework.python ?? []),
        this.files,
        new Memo(followsChanges),
      ),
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
      const { facts, absorbs, includes, needsUpdate } = language.read(file, this.files.recording(file, looked));
      return { facts, absorbs, includes, needsUpdate, stage: language.stage };
    } catch (error) {
      if (error instanceof LimitError) return { facts: [], limit: error.message };
      this.log(`internal error while reading ${file}: ${faultOf(error)}`);
      return NOTHING;
    }
  }

  /** See `Language.estimate`. What goes wrong is left for `read` to report. */
  estimate(file: string): Estimate {
    try {
      return this.languages[this.rankOf(file)]?.estimate?.(file) ?? "few";
    } catch {
      return "few";
    }
  }

  /** Empty after a fault, which reading the files will meet again and report. */
  share(): unknown[] {
    try {
      return this.languages.map((language) => language.share?.());
    } catch {
      return [];
    }
  }

  adopt(shared: readonly unknown[]): void {
    this.languages.forEach((language, rank) => language.adopt?.(shared[rank]));
  }

  /** Gives further files that must count as changed. */
  forget(changes: readonly FileChange[]): string[] {
    return this.languages.flatMap((language) => [...(language.forget?.(changes) ?? [])]);
  }
}
