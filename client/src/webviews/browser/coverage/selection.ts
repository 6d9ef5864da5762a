import type {
  CoverageCounts,
  CoverageMatrix,
  CoverageMatrixCell,
  CoverageMatrixRow,
} from "../../../../../server/src/lsp/protocol";

/** What a cell shows: its `how` in coverage, and its state in readiness. */
export type State =
  Exclude<CoverageMatrixCell["state"], "own" | "inherited" | "none"> | Required<CoverageMatrixCell>["how"];

export type Counts = Partial<Record<State, number>>;

/** Each has a mark and a word, so that colour is never the only sign. */
export const STATES: Record<State, { readonly mark: string; readonly word: string; readonly meaning: string }> = {
  native: { mark: "●", word: "native", meaning: "its own kernel" },
  decomposes: { mark: "○", word: "decomposes", meaning: "through other ops" },
  "falls-back": { mark: "↓", word: "falls back", meaning: "on the CPU" },
  raises: { mark: "✗", word: "raises", meaning: "cannot run" },
  unknown: { mark: "?", word: "unknown", meaning: "unknown" },
  ok: { mark: "✓", word: "ok", meaning: "ok" },
  fails: { mark: "✗", word: "fails", meaning: "fails" },
  unsafe: { mark: "!", word: "unsafe", meaning: "runs, and may be wrong" },
  "not-needed": { mark: "–", word: "not needed", meaning: "not needed" },
};

/** What differs between the matrix's two views. */
export interface View {
  /** What a column is called. */
  readonly column: string;
  /** In the order of sorting, the worst first. */
  readonly states: readonly State[];
  /** In the order of the summary's bars. */
  readonly bar: readonly State[];
  /** The states that count as done in the totals. */
  readonly done: readonly State[];
  /** Someone who picks a column most often looks for these. */
  readonly gaps: readonly State[];
}

const VIEWS: Record<"coverage" | "readiness", View> = {
  coverage: {
    column: "backend",
    states: ["raises", "falls-back", "unknown", "decomposes", "native"],
    bar: ["native", "decomposes", "falls-back", "raises", "unknown"],
    done: ["native", "decomposes"],
    gaps: ["falls-back", "raises"],
  },
  readiness: {
    column: "need",
    states: ["fails", "unsafe", "unknown", "ok", "not-needed"],
    bar: ["ok", "not-needed", "unsafe", "fails", "unknown"],
    done: ["ok", "not-needed"],
    gaps: ["fails", "unsafe"],
  },
};

export function stateOf(cell: CoverageMatrixCell | undefined): State {
  return (cell?.how ?? cell?.state ?? "unknown") as State;
}

export function countsOf(counts: CoverageCounts): Counts {
  return counts.how ?? counts;
}

export function viewOf(matrix: CoverageMatrix | undefined): View {
  return VIEWS[matrix?.view ?? "coverage"];
}

export interface Filter {
  /** Words that an op's name must all hold. */
  readonly text: string;
  /** Keep the rows whose cell for this backend is in one of `states`. */
  readonly backend: string;
  readonly states: readonly string[];
  /** Count only the kernels that take this type. */
  readonly type: string;
}

export interface Order {
  /** Absent to sort by the op's name. */
  readonly backend?: string;
  readonly descending: boolean;
}

const collator = new Intl.Collator("en", { numeric: true });

export function selectRows(matrix: CoverageMatrix, filter: Filter, order: Order): CoverageMatrixRow[] {
  const words = filter.text.toLowerCase().split(/\s+/);
  const filtered = matrix.backends.indexOf(filter.backend);
  const rows = matrix.rows
    .filter(({ op }) => words.every((word) => op.toLowerCase().includes(word)))
    .map((row) => (filter.type ? { ...row, cells: row.cells.map((cell) => forType(cell, filter.type)) } : row))
    .filter(({ cells }) => filtered < 0 || filter.states.includes(stateOf(cells[filtered])));

  const sorted = order.backend === undefined ? -1 : matrix.backends.indexOf(order.backend);
  const sign = order.descending ? -1 : 1;
  const rank = ({ cells }: CoverageMatrixRow) => viewOf(matrix).states.indexOf(stateOf(cells[sorted]));
  return rows.sort((a, b) => (sorted < 0 ? sign * byName(a, b) : sign * (rank(a) - rank(b)) || byName(a, b)));
}

/** The workspace's own ops come first, or thousands of built-in ones would bury them. */
function byName(a: CoverageMatrixRow, b: CoverageMatrixRow): number {
  return Number(a.builtIn) - Number(b.builtIn) || collator.compare(a.op, b.op);
}

/** A cell that lists no types has a kernel that constrains none. */
function forType(cell: CoverageMatrixCell, type: string): CoverageMatrixCell {
  if (!cell.types?.length) return cell;
  return cell.types.includes(type)
    ? { ...cell, types: [type] }
    : { state: "none", how: "raises", reason: `No kernel takes ${type}.` };
}

export function typesOf({ rows }: CoverageMatrix): string[] {
  return [...new Set(rows.flatMap(({ cells }) => cells.flatMap(({ types }) => types ?? [])))].sort(collator.compare);
}

export function countStates(rows: readonly CoverageMatrixRow[], column: number): Counts {
  const counts: Counts = {};
  for (const state of rows.map(({ cells }) => stateOf(cells[column]))) counts[state] = (counts[state] ?? 0) + 1;
  return counts;
}
