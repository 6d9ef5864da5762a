import type { Span } from "./span";

/** How a backend runs an op. */
export const HOWS = ["native", "decomposes", "falls-back", "raises", "unknown"] as const;

export type How = (typeof HOWS)[number];

/** Rows that frameworks of one family give for one op become one row. */
export interface CoverageRow {
  readonly op: string;
  readonly definition?: Span;
  /** The catalog defines it. Listing all ops of such a namespace gives the share of `aten` that a backend covers. */
  readonly builtIn: boolean;
  readonly cells: Readonly<Record<string, CoverageCell>>;
}

export interface CoverageCell {
  readonly state: "own" | "inherited" | "none" | "unknown";
  /** Where a framework leaves it out, any kernel is `native`, and none `raises`. */
  readonly how?: How;
  /** The kernel's name, or what it is inherited from. */
  readonly detail?: string;
  readonly types?: readonly string[];
  readonly link?: Span;
  /** The configurations that have it, where not all do. */
  readonly only?: readonly string[];
}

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
