import type { FactSink } from "../../core/fact";
import type { Code } from "./parse/code";

/** What a framework needs of C++. */
export interface CppReader {
  /**
   * The identifiers that start a registration. A file is read only if its code holds one, or a macro that leads to one.
   * So is a header as part of its includer. A function body is read only if it holds one, or one stands in its head.
   */
  readonly words: readonly string[];
  /** The same, but only in the unit's own file: names that the framework's headers also declare, such as `Library`. */
  readonly localWords?: readonly string[];
  /** Names that start a registration only where a macro's body has them. */
  readonly macroWords?: readonly string[];
  /** Macros that never expand, even where the workspace defines them. Their arguments do. */
  readonly opaque: readonly string[];
  /** The `#define`s of built-in helper macros. It may test `-D` macros with `#if`. A workspace's own definition wins. */
  prelude?(): string;
  /** Pass `flowAt(code, index)` with each fact. Runs once for each configuration in which the code differs,
   * and starts again, with a new sink, if it asks for a name that was left out. */
  read(code: Code, sink: FactSink): void;
}
