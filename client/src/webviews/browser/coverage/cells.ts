import type { CoverageMatrix, CoverageMatrixCell, CoverageMatrixRow } from "../../../../../server/src/lsp/protocol";
import { element } from "../element";
import { openSource } from "../host";
import type { GridCell } from "./grid";
import { stateOf, STATES, viewOf, type Counts, type Order, type State, type View } from "./selection";

export const formatCount = (count: number): string => count.toLocaleString("en");

export function drawMark(state: State): HTMLElement {
  return element("span", { class: `mark ${state}`, "aria-hidden": "true" }, STATES[state].mark);
}

export function headerCells(backends: readonly string[], order: Order, sortBy: (order: Order) => void): GridCell[] {
  return [undefined, ...backends].map((backend) => {
    const isSorted = backend === order.backend;
    return {
      content: [backend ?? "Op"],
      description: `Sort by ${backend ?? "name"}`,
      sort: isSorted ? (order.descending ? "descending" : "ascending") : undefined,
      activate: () => sortBy({ backend, descending: isSorted && !order.descending }),
    };
  });
}

/** Rounded down, so that only a backend with no gap shows 100%. */
export function shareOf(counts: Counts, ops: number, { done }: View): string {
  const covered = done.reduce((sum, state) => sum + (counts[state] ?? 0), 0);
  return `${counts.unknown ? "≥" : ""}${ops === 0 ? 0 : Math.floor((100 * covered) / ops)}%`;
}

export function totalCells(label: string, ops: number, columns: readonly Counts[], matrix: CoverageMatrix): GridCell[] {
  const view = viewOf(matrix);
  const title = `${label} (${formatCount(ops)})`;
  const cells = columns.map((counts, column): GridCell => {
    const parts = view.bar.map((state) => `${formatCount(counts[state] ?? 0)} ${STATES[state].word}`);
    return {
      content: [
        element("strong", {}, shareOf(counts, ops, view)),
        ...view.gaps.flatMap((state) => (counts[state] ? [" ", drawMark(state), formatCount(counts[state])] : [])),
      ],
      description: `${matrix.backends[column]}, ${title}: ${parts.join(", ")}`,
    };
  });
  return [{ content: [title], description: title }, ...cells];
}

export function rowCells({ op, builtIn, location, cells }: CoverageMatrixRow, backends: readonly string[]): GridCell[] {
  return [
    {
      content: [op],
      description: builtIn ? `${op}, built in` : op,
      activate: location && (() => openSource(location)),
    },
    ...cells.map((cell, column) => stateCell(cell, `${op} on ${backends[column]}`)),
  ];
}

function stateCell(cell: CoverageMatrixCell, subject: string): GridCell {
  const { reason, detail, types, only, location } = cell;
  const state = stateOf(cell);
  const facts = [STATES[state].word, detail, types?.join(", "), only && `only in ${only.join(", ")}`, reason];
  return {
    content: [drawMark(state), only ? "* " : "", types?.length ? types.join(", ") : STATES[state].word],
    description: `${subject}: ${facts.filter(Boolean).join(" · ")}`,
    class: state,
    activate: location && (() => openSource(location)),
  };
}
