import type { SourceFile } from "./source-file";

/** The file that an `#include` leads to. */
export interface IncludeTarget {
  readonly path: string;
  /** A build may well find another file, as for `<cuda.h>` where some folder of the tree has that name too. */
  readonly isGuess: boolean;
  /** Undefined where the file cannot be read. */
  load(): SourceFile | undefined;
}

/** Resolves includes with one list of search folders. The workspace provides it, since only that knows the files. */
export interface IncludeSearch {
  /** `written` has its quotes or angle brackets. */
  find(written: string, includer: string): IncludeTarget | undefined;
  /** What `find` gives for each include that the file spells out, at the position of that directive. */
  targetsOf(file: SourceFile): readonly (IncludeTarget | undefined)[];
}

/** A file that the compiler's command line reads before the source. */
export interface ForcedTarget {
  readonly target: IncludeTarget;
  /** From `-imacros`, which drops the file's code. */
  readonly macrosOnly: boolean;
}

export const NO_INCLUDES: IncludeSearch = { find: () => undefined, targetsOf: () => [] };
