import type { CoverageMatrix } from "../../../../../server/src/lsp/protocol";
import { element } from "../element";
import { drawMark, formatCount, shareOf } from "./cells";
import { countsOf, STATES, viewOf, type State } from "./selection";

/** One line for each column: its share, a bar, and the counts. A click on a count shows those ops. */
export function summaryLines(matrix: CoverageMatrix, show: (backend: string, state: State) => void): HTMLElement[] {
  const [total] = matrix.totals;
  const view = viewOf(matrix);
  return (total?.counts ?? []).map(countsOf).map((counts, column) => {
    const backend = matrix.backends[column] ?? "";
    const parts = view.bar.flatMap((state) => (counts[state] ? [{ state, count: counts[state] }] : []));
    const segments = parts.map(({ state, count }) => {
      const segment = element("span", { class: `mark ${state}` });
      segment.style.flexGrow = String(count);
      return segment;
    });
    const figures = parts.map(({ state, count }) => {
      // The toolbar does the same for the keyboard, without a hundred stops for Tab.
      const text = `${STATES[state].word} ${formatCount(count)}`;
      const button = element("button", { tabindex: -1 }, drawMark(state), text);
      button.addEventListener("click", () => show(backend, state));
      return button;
    });
    return element(
      "li",
      {},
      element("strong", {}, backend),
      element("span", { class: "share" }, shareOf(counts, total?.ops ?? 0, view)),
      element("span", { class: "bar", "aria-hidden": "true" }, ...segments),
      element("span", { class: "figures" }, ...figures),
    );
  });
}
