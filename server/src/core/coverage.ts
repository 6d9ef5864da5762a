import type { CoverageCell } from "./framework";
import type { Span } from "./span";

/** The ops of one family against its backends. */
export interface Coverage {
  readonly family: string;
  readonly title: string;
  readonly backends: readonly string[];
  readonly rows: readonly {
    readonly op: string;
    readonly definition?: Span;
    readonly builtIn: boolean;
    /** In the order of `backends`. */
    readonly cells: readonly CoverageCell[];
  }[];
  /** The totals of all rows, then those of each namespace of built-in ops. */
  readonly totals: readonly Totals[];
}

export interface Totals {
  readonly namespace?: string;
  readonly ops: number;
  /** In the order of `backends`. */
  readonly counts: readonly Readonly<Record<CoverageCell["state"], number>>[];
}
