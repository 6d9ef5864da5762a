import type { FactSink } from "../core/fact";
import type { Framework } from "../core/framework";
import type { CppReader } from "../syntax/cpp/reader";
import type { PythonReader } from "../syntax/python/reader";

/** A framework with its readers, one field for each language. */
export interface FrameworkPlugin<Code extends string = string> extends Framework<Code> {
  readonly cpp?: CppReader;
  readonly python?: PythonReader;
  readonly documents?: readonly DocumentReader[];
}

/** Declares a framework, and keeps the codes of its rules as a type. */
export function plugin<Code extends string>(definition: FrameworkPlugin<Code>): FrameworkPlugin<Code> {
  return definition;
}

/** Reads files that stand alone, such as YAML, ops lists and graphs. */
export interface DocumentReader {
  /** By name alone. */
  claims(file: string): boolean;
  /** Whether the whole text of a claimed file can be in this reader's format. Most `.yaml` files, for one, are not. */
  recognizes?(text: string): boolean;
  read(file: string, text: string, sink: FactSink): void;
}
