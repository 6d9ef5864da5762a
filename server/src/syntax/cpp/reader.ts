// C++ is read in four steps, each with a folder. `lex/` splits text into tokens. `preprocess/` runs the directives and
// expands macros. `parse/` matches brackets, and parses what a reader asks for. `names/` finds what a name stands for.
// `unit.ts` joins the steps, and `prefilter/` has the shortcuts that `--exhaustive` turns off.
import type { FactSink, Topic } from "../../core/fact";
import type { ProjectFiles } from "../../core/files";
import type { Code } from "./parse/code";
import type { TriggerLists } from "./triggers";

/** Other files that come to the same values may well be built in a file's place, so they are taken for no rivals. */
export type BuildDefines = Readonly<Record<string, string>>;

/** What the headers of one release of a framework define. */
export interface ReleaseMacros {
  /** Those that tell its version. */
  readonly defines: Readonly<Record<string, string>>;
  /** Stands in for the reader's `prelude`. Each of its `#define`s is on one line. */
  readonly prelude: string;
}

/** What a framework needs of C++. */
export interface CppReader extends TriggerLists {
  /** Macros that never expand, even where the workspace defines them. Their arguments do. */
  readonly opaque: readonly string[];
  /** The `#define`s of built-in helper macros. It may test `-D` macros with `#if`. A workspace's own definition wins. */
  prelude?(): string;
  /**
   * Names that look like a registration macro's. A file with one is read though it has no trigger, so that the reader can
   * list a use that came to nothing as unread.
   */
  readonly lookAlikes?: RegExp;
  /** What the build defines, where a file's facts show that they depend on it. The file is then read again with that. */
  buildDefines?(
    file: string,
    facts: readonly { topic: Topic; key: string }[],
    files: ProjectFiles,
  ): BuildDefines | undefined;
  /** Is called for each configuration of a file. Pass `flowAt(code, index)` with each fact. */
  read(code: Code, sink: FactSink): void;
}
