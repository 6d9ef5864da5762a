import { ensure } from "../../../core/collections";
import type { Environment } from "../../../syntax/cpp/preprocess/macro-table";
import { preprocess, type Preprocessed, type PreprocessOptions } from "../../../syntax/cpp/preprocess/preprocessor";
import type { SourceFile } from "../../../syntax/cpp/preprocess/source-file";
import type { Code } from "../../../syntax/cpp/parse/code";
import type { CppReader } from "../../../syntax/cpp/reader";
import type { Triggers } from "../../../syntax/cpp/triggers";
import { Unit, type FindCompanions } from "../../../syntax/cpp/unit";
import { collectFacts, type ReadFact, type RecordedFiles } from "../language";
import { companionsOf } from "./companions";
import type { Compilation } from "./compilations";
import type { Headers } from "./headers";

/** One file to read, with all that its configurations share. */
export interface UnitTask {
  readonly main: SourceFile;
  readonly compilation: Compilation;
  readonly readers: readonly CppReader[];
  readonly triggers: Triggers;
  readonly headers: Headers;
  readonly recorded: RecordedFiles;
  /** Gets every file that is preprocessed for it. */
  readonly seen?: Set<SourceFile>;
}

/** What a file gives in one configuration. */
export interface Variant {
  readonly preprocessed: Preprocessed;
  readonly code: Code;
  readonly facts: readonly ReadFact[];
}

/** The plain way to read a file in one configuration: preprocess it, expand it, and give its code to each framework. */
export class UnitReader {
  /** The latest run of the preprocessor on the file, even if a limit ended it. */
  latestRun: Preprocessed | undefined;

  constructor(readonly task: UnitTask) {}

  read(environment: Environment, takesOffBranches = false): Variant {
    return this.variantOf(this.open(this.task.main, environment, { takesOffBranches }));
  }

  protected variantOf({ preprocessed, code }: Unit): Variant {
    const { readers } = this.task;
    return { preprocessed, code, facts: collectFacts((sink) => readers.forEach((reader) => reader.read(code, sink))) };
  }

  protected preprocess(file: SourceFile, environment: Environment, options: PreprocessOptions): Preprocessed {
    const { includes, forcedIncludes } = this.task.compilation;
    const { main, seen } = this.task;
    const onEnd = (run: Preprocessed) => {
      if (file === main) this.latestRun = run;
      if (seen) for (const inclusion of run.inclusions) seen.add(inclusion.file);
    };
    return preprocess(file, environment, includes, { ...options, forcedIncludes, onEnd });
  }

  /** Opens each companion of a file once. */
  protected companionFinder<T extends Unit>(file: SourceFile, open: (companion: SourceFile) => T): FindCompanions<T> {
    const { headers, recorded } = this.task;
    const opened = new Map<SourceFile, T>();
    return function* (header, name) {
      for (const source of companionsOf(header, name, headers, recorded))
        if (source.path !== file.path) yield { file: source, open: () => ensure(opened, source, () => open(source)) };
    };
  }

  private open(file: SourceFile, environment: Environment, options: PreprocessOptions = {}): Unit {
    const companions = this.companionFinder(file, (companion) => this.open(companion, environment));
    return new Unit(this.preprocess(file, environment, options), this.task.triggers, companions);
  }
}
