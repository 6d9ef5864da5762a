// A use is a place where Python code names an op: a call, a mention or a test whether it exists. `handles.ts` finds the
// candidates by text, and `read-uses.ts` resolves each with the evaluator and hands it to the frameworks' readers.
import type { FactSink } from "../../../core/fact";
import type { Span } from "../../../core/span";
import type { Value } from "../values/values";

/** How a framework's ops are reached from Python. */
export interface UseReader {
  /** The qualified names through which they are, such as `torch.ops`. */
  readonly roots?: readonly string[];
  /** Matches the qualified name of a generated module of ops. */
  readonly rootModules?: RegExp;
  /** Text that marks an assignment or decorator whose result may be an op or a library of them, such as `custom_op(`. */
  readonly makers?: readonly string[];
  /** Functions that run another one, such as `torch.compile`. They matter only where that may call an op. */
  readonly runners?: readonly string[];
  /** Whether the value is something that `read` wants. Of `a.b.c`, it gets the longest start for which this holds. */
  wants(value: Value): boolean;
  read(use: Use, sink: FactSink): void;
}

export interface Use {
  readonly value: Value;
  /** The expression that has the value, without any arguments. */
  readonly span: Span;
  /** Where the last two attribute names of that expression are written. For `getattr`, that is in a string. */
  readonly nameSpans: readonly (Span | "computed" | undefined)[];
  /** A `probe` is a `hasattr`, or a `getattr` with a default. A `store` replaces the attribute. */
  readonly form: "call" | "mention" | "probe" | "store";
  readonly call?: CallArguments;
  /** Where one more keyword argument can be put in. */
  readonly lastArgumentEnd?: number;
  /** The name of the `def` that it stands in. */
  readonly within?: Span;
  /** Every call of that function gets to it. */
  isSure(): boolean;
  /** It stands in a `try` with a handler, or in a block that expects an exception. */
  isCaught(): boolean;
  /** It runs only after something has raised: in an `except` arm, or after a `try` that returns. */
  isFallback(): boolean;
  /** It stands in a branch that the user's release does not take. */
  isRuledOut(): boolean;
  /** The text of the tests, decorators and class lines around it, of the tests that return before it, and of their flags. */
  surroundings(): string[];
  /** The value of a keyword argument of its call. */
  keyword(name: string): Value | undefined;
  /** For a runner: the names of the `def`s that it is sure to run and that may use an op. */
  reached(): Span[];
}

/** The arguments of a call, as far as its text shows them. Plain data. */
export interface CallArguments {
  /** Where the call ends. */
  readonly end: number;
  /** Those before any `*args`. */
  readonly positional: readonly Literal[];
  readonly keywords?: readonly (readonly [name: string, value: Literal])[];
  readonly hasStarArgs?: boolean;
  readonly hasStarKeywords?: boolean;
}

/** The type of an argument that is written out, `?` for any other, and an array for a list or tuple. */
export type Literal = "?" | "None" | "bool" | "int" | "float" | "str" | readonly Literal[];
