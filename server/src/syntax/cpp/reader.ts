// C++ is read in four steps, each with a folder. `lex/` splits text into tokens. `preprocess/` runs the directives and
// expands macros. `parse/` matches brackets, and parses what a reader asks for. `names/` finds what a name stands for.
// `unit.ts` joins the steps, and `prefilter/` has the shortcuts that `--exhaustive` turns off.
import type { FactSink } from "../../core/fact";
import type { Code } from "./parse/code";
import type { TriggerLists } from "./triggers";

/** What a framework needs of C++. */
export interface CppReader extends TriggerLists {
  /** Macros that never expand, even where the workspace defines them. Their arguments do. */
  readonly opaque: readonly string[];
  /** The `#define`s of built-in helper macros. It may test `-D` macros with `#if`. A workspace's own definition wins. */
  prelude?(): string;
  /** Is called for each configuration of a file that has a trigger. Pass `flowAt(code, index)` with each fact. */
  read(code: Code, sink: FactSink): void;
}
