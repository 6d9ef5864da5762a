import type { CoverageMatrix, CoverageMatrixRow } from "../../../../server/src/lsp/protocol";
import type { Contents } from "../messages";
import { drawMark, formatCount, headerCells, rowCells, totalCells } from "./coverage/cells";
import { Grid, type GridCell } from "./coverage/grid";
import { countsOf, countStates, selectRows, STATES, viewOf, type Order } from "./coverage/selection";
import { summaryLines } from "./coverage/summary";
import { Toolbar } from "./coverage/toolbar";
import { element } from "./element";
import { onContent } from "./host";

/** In characters. A few very long names must not take the room of the backends. */
const NAME_WIDTH = { least: 22, most: 56, shareThatFits: 0.95 };

let matrices: Contents["coverage"] = [];
let order: Order = { descending: false };

const detail = element("span", { class: "detail" });
const shown = element("span", { role: "status" });
const empty = element("p", { class: "empty" });
const summary = element("ul", { class: "summary", "aria-label": "Summary" });
const toolbar = new Toolbar(drawFiltered);
const grid = new Grid("Ops against backends", (cell) => (detail.textContent = cell?.description ?? ""));
const footer = element("footer", {}, detail);

toolbar.element.append(shown);
document.body.append(summary, toolbar.element, grid.element, empty, footer);

document.addEventListener("keydown", (event) => {
  const leavesFilter = event.target === toolbar.search && (event.key === "ArrowDown" || event.key === "Enter");
  if (!leavesFilter && !(event.target === document.body && event.key === "ArrowDown")) return;
  event.preventDefault();
  grid.focusFirstRow();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === toolbar.search) return;
  event.preventDefault();
  toolbar.search.focus();
  toolbar.search.select();
});

onContent<Contents["coverage"]>((content) => {
  matrices = content;
  draw();
});

function drawFromTop(): void {
  draw();
  grid.scrollToTop();
}

/** The column that the filter goes by may be one of many, and out of sight. */
function drawFiltered(): void {
  drawFromTop();
  if (toolbar.column > 0) grid.showColumn(toolbar.column);
}

function sortBy(next: Order): void {
  order = next;
  drawFromTop();
}

function draw(): void {
  const matrix = toolbar.choose(matrices);
  const rows = matrix ? selectRows(matrix, toolbar.filter, order) : [];
  summary.hidden = grid.element.hidden = toolbar.element.hidden = !matrix;
  empty.hidden = rows.length > 0;
  empty.textContent = matrix ? "No op matches the filter." : "No op is defined or registered in this workspace.";
  if (!matrix) return;

  const { backends } = matrix;
  fitColumns(matrix);
  summary.replaceChildren(
    ...summaryLines(matrix, (backend, state) => {
      toolbar.pick(backend, state);
      drawFiltered();
    }),
  );
  footer.replaceChildren(detail, element("span", { class: "legend" }, ...legendOf(matrix)));
  shown.textContent = `${formatCount(rows.length)} of ${formatCount(matrix.rows.length)} ops`;
  grid.show({
    head: [headerCells(backends, order, sortBy), ...totalRows(matrix, rows)],
    rows: rows.length,
    row: (index) => (rows[index] ? rowCells(rows[index], backends) : []),
  });
}

function legendOf(matrix: CoverageMatrix): HTMLElement[] {
  const marks = viewOf(matrix).bar.map((state) => element("span", {}, drawMark(state), STATES[state].meaning));
  return matrix.view ? marks : [...marks, element("span", {}, "* some configurations")];
}

function totalRows(matrix: CoverageMatrix, rows: readonly CoverageMatrixRow[]): GridCell[][] {
  const { totals, backends, rows: all } = matrix;
  // The summary has the totals of all ops.
  const lines = totals.flatMap(({ namespace, ops, counts }) =>
    namespace === undefined || ops === all.length
      ? []
      : [totalCells(`All ${namespace}`, ops, counts.map(countsOf), matrix)],
  );
  if (rows.length === all.length && toolbar.filter.type === "") return lines;
  const counts = backends.map((_, column) => countStates(rows, column));
  return [...lines, totalCells("Shown", rows.length, counts, matrix)];
}

function fitColumns({ rows }: CoverageMatrix): void {
  const lengths = rows.map(({ op }) => op.length).sort((a, b) => a - b);
  const name = Math.max(lengths[Math.floor(lengths.length * NAME_WIDTH.shareThatFits)] ?? 0, NAME_WIDTH.least);
  const count = formatCount(rows.length);
  grid.element.style.setProperty("--name-length", String(Math.min(name, NAME_WIDTH.most)));
  grid.element.style.setProperty("--total-length", String(`100% ↓${count} ✗${count}`.length));
}
