import type { Catalog } from "../core/catalog";
import type { FactSink } from "../core/fact";
import type { Framework, OpTable } from "../core/framework";
import type { CppReader, ReleaseMacros } from "../syntax/cpp/reader";
import type { PythonReader } from "../syntax/python/reader";

/** A framework with its readers, one field for each language. */
export interface FrameworkPlugin<Code extends string = string, Table extends OpTable = OpTable> extends Framework<
  Code,
  Table
> {
  /** The `Gap` kinds that its rules look for before they say that something is absent, such as `torch/kernel`. */
  readonly gapKinds?: readonly string[];
  readonly cpp?: CppReader;
  /** For C++, where the user's version is known. `snapshot` is its catalog, if the user recorded that. */
  releaseMacros?(this: void, version: string, snapshot?: Catalog): ReleaseMacros;
  readonly python?: PythonReader;
  readonly documents?: readonly DocumentReader[];
}

/** Declares a framework, and keeps the codes of its rules and the form of its tables as types. */
export function plugin<Code extends string, Table extends OpTable>(
  definition: FrameworkPlugin<Code, Table>,
): FrameworkPlugin<Code, Table> {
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
