import { isBuiltIn, type Fact } from "../fact";
import type { Span } from "../span";

/** How a backend runs an op. */
export const HOWS = ["native", "decomposes", "falls-back", "raises", "unknown"] as const;

export type How = (typeof HOWS)[number];

export const HOWS_BEST_FIRST: readonly How[] = ["native", "decomposes", "unknown", "falls-back", "raises"];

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
  /** Why that is how it runs, in a sentence. */
  readonly reason?: string;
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
    readonly cells: readonly (CoverageCell & { readonly how: How })[];
  }[];
  /** The totals of all rows, then those of each namespace of built-in ops. */
  readonly totals: readonly Totals[];
}

export interface Totals {
  readonly namespace?: string;
  readonly ops: number;
  /** In the order of `backends`. */
  readonly counts: readonly Counts[];
}

/** One backend's cells by their state, and by `how`. */
export interface Counts extends Readonly<Record<CoverageCell["state"], number>> {
  readonly how: Readonly<Record<How, number>>;
}

export function howOf({ how, state }: CoverageCell): How {
  return how ?? (state === "none" ? "raises" : state === "unknown" ? "unknown" : "native");
}

interface RegisteredOp {
  readonly definitions: readonly Fact[];
  readonly kernels: readonly Fact[];
}

/** Leaves out the ops that only tests define or, where the files do not define one, register for. Unless there are no others. */
export function withoutTestOps<Op extends RegisteredOp>(ops: readonly Op[]): readonly Op[] {
  const isWritten = (fact: Fact) => !isBuiltIn(fact);
  const kept = ops.filter(({ definitions, kernels }) => {
    const facts = (definitions.some(isWritten) ? definitions : kernels).filter(isWritten);
    return facts.length === 0 || facts.some(({ scope }) => scope.role !== "test");
  });
  return kept.length > 0 ? kept : ops;
}
