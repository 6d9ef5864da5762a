import type { Defines } from "../../syntax/cpp/preprocess/environment";

/** What a compiler's command line tells its preprocessor. Every path is absolute. */
export interface Flags {
  readonly defines: Defines;
  /** From `-iquote`. Searched only for `#include "…"`, after the includer's own folder. */
  readonly quotePaths: readonly string[];
  /** From `-I`, `-isystem` and `-idirafter`, in the order in which the compiler searches them. */
  readonly includePaths: readonly string[];
  /** The files that are read before the first line of the source, in that order. */
  readonly forcedIncludes: readonly ForcedInclude[];
}

export interface ForcedInclude {
  readonly file: string;
  /** From `-imacros`, which keeps the file's macros and drops its code. */
  readonly macrosOnly: boolean;
}

/** `NAME` or `NAME=VALUE`, as after `-D`. Undefined where it names no macro. */
export function parseDefine(flag: string): [head: string, value: string] | undefined {
  const match = /^([A-Za-z_]\w*(?:\([\w\s,.]*\))?)(?:=([^]*))?$/.exec(flag);
  return match?.[1] ? [match[1], match[2] ?? "1"] : undefined;
}
