import type {
  CoverageMatrix,
  CoverageMatrixCell,
  CoverageMatrixRow,
  CoverageTotals,
} from "../../../../../server/src/lsp/protocol";
import { element } from "../element";
import { openSource } from "../host";
import type { GridCell } from "./grid";
import { STATES, viewOf, type Order, type State } from "./selection";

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

export function totalCells(label: string, { ops, counts }: CoverageTotals, matrix: CoverageMatrix): GridCell[] {
  const { states, done, counted } = viewOf(matrix);
  const title = `${label} (${formatCount(ops)})`;
  const cells = counts.map((byState, column): GridCell => {
    const count = (state: State) => byState[state] ?? 0;
    const covered = done.reduce((sum, state) => sum + count(state), 0);
    // Rounded down, so that only a backend with no gap shows 100%.
    const share = `${ops === 0 ? 0 : Math.floor((100 * covered) / ops)}%`;
    const parts = states.map((state) => `${formatCount(count(state))} ${STATES[state].meaning}`);
    return {
      content: [
        element("strong", {}, count("unknown") > 0 ? `≥${share}` : share),
        ...counted.flatMap((state) => (count(state) > 0 ? [" ", drawMark(state), formatCount(count(state))] : [])),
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

function stateCell({ state, detail, types, only, location }: CoverageMatrixCell, subject: string): GridCell {
  const facts = [STATES[state].meaning, detail, types?.join(", "), only && `only in ${only.join(", ")}`];
  return {
    content: [drawMark(state), only ? "* " : "", types?.length ? types.join(", ") : state.replace("-", " ")],
    description: `${subject}: ${facts.filter(Boolean).join(" · ")}`,
    class: state,
    activate: location && (() => openSource(location)),
  };
}
