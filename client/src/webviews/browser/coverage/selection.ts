import type { CoverageMatrix, CoverageMatrixCell, CoverageMatrixRow } from "../../../../../server/src/lsp/protocol";

export type State = CoverageMatrixCell["state"];

/** Each has a mark and a word, so that colour is never the only sign. */
export const STATES: Record<State, { readonly mark: string; readonly meaning: string }> = {
  own: { mark: "●", meaning: "own kernel" },
  inherited: { mark: "○", meaning: "inherited" },
  unknown: { mark: "?", meaning: "unknown" },
  none: { mark: "–", meaning: "none" },
  ok: { mark: "✓", meaning: "ok" },
  fails: { mark: "✗", meaning: "fails" },
  unsafe: { mark: "!", meaning: "runs, and may be wrong" },
  "not-needed": { mark: "–", meaning: "not needed" },
};

/** What differs between the matrix's two views. */
export interface View {
  /** What a column is called. */
  readonly column: string;
  /** In the order of sorting. */
  readonly states: readonly State[];
  /** The states that count as done in the totals, and those whose counts stand beside the share. */
  readonly done: readonly State[];
  readonly counted: readonly State[];
  /** Someone who picks a column most often looks for its gaps. */
  readonly gap: State;
}

const VIEWS: Record<"coverage" | "readiness", View> = {
  coverage: {
    column: "backend",
    states: ["own", "inherited", "unknown", "none"],
    done: ["own", "inherited"],
    counted: ["own", "inherited"],
    gap: "none",
  },
  readiness: {
    column: "need",
    states: ["fails", "unsafe", "unknown", "ok", "not-needed"],
    done: ["ok", "not-needed"],
    counted: ["fails", "unsafe"],
    gap: "fails",
  },
};

export function viewOf(matrix: CoverageMatrix | undefined): View {
  return VIEWS[matrix?.view ?? "coverage"];
}

export interface Filter {
  /** Words that an op's name must all hold. */
  readonly text: string;
  /** Keep the rows whose cell for this backend is in `state`. */
  readonly backend: string;
  readonly state: string;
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
    .filter(({ cells }) => filtered < 0 || cells[filtered]?.state === filter.state);

  const sorted = order.backend === undefined ? -1 : matrix.backends.indexOf(order.backend);
  const sign = order.descending ? -1 : 1;
  const rank = ({ cells }: CoverageMatrixRow) => viewOf(matrix).states.indexOf(cells[sorted]?.state ?? "none");
  return rows.sort((a, b) => (sorted < 0 ? sign * byName(a, b) : sign * (rank(a) - rank(b)) || byName(a, b)));
}

/** The workspace's own ops come first, or thousands of built-in ones would bury them. */
function byName(a: CoverageMatrixRow, b: CoverageMatrixRow): number {
  return Number(a.builtIn) - Number(b.builtIn) || collator.compare(a.op, b.op);
}

/** A cell that lists no types has a kernel that constrains none. */
function forType(cell: CoverageMatrixCell, type: string): CoverageMatrixCell {
  if (!cell.types?.length) return cell;
  return cell.types.includes(type) ? { ...cell, types: [type] } : { state: "none" };
}

export function typesOf({ rows }: CoverageMatrix): string[] {
  return [...new Set(rows.flatMap(({ cells }) => cells.flatMap(({ types }) => types ?? [])))].sort(collator.compare);
}

export function countStates(rows: readonly CoverageMatrixRow[], column: number): Partial<Record<State, number>> {
  const counts: Partial<Record<State, number>> = {};
  for (const { state } of rows.flatMap(({ cells }) => cells[column] ?? [])) counts[state] = (counts[state] ?? 0) + 1;
  return counts;
}
