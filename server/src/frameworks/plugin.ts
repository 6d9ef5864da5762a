import type { FactSink } from "../core/fact";
import type { Framework } from "../core/framework";
import type { CppReader } from "../syntax/cpp/reader";
import type { PythonReader } from "../syntax/python/reader";

/** A framework with its readers, one field for each language. */
export interface FrameworkPlugin extends Framework {
  readonly cpp?: CppReader;
  readonly python?: PythonReader;
  readonly documents?: readonly DocumentReader[];
}

/** Reads files that stand alone, such as YAML, ops lists and graphs. */
export interface DocumentReader {
  /** By name alone. */
  claims(file: string): boolean;
  /** Whether a claimed file's first kilobytes leave it worth loading. */
  admits?(head: string): boolean;
  read(file: string, text: string, sink: FactSink): void;
}
