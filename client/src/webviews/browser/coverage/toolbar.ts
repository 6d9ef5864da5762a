import type { CoverageMatrix } from "../../../../../server/src/lsp/protocol";
import { element } from "../element";
import { STATES, typesOf, viewOf, type Filter, type State } from "./selection";

/** Chooses the framework, and which of its rows show. */
export class Toolbar {
  readonly search = element("input", { type: "search", placeholder: "Filter ops (/)", "aria-label": "Filter ops" });
  private readonly framework = element("select", { "aria-label": "Framework" });
  private readonly backend = element("select", { "aria-label": "Backend" });
  private readonly state = element("select", { "aria-label": "State" });
  private readonly type = element("select", { "aria-label": "Type" });
  readonly element = element("header", {}, this.framework, this.search, this.backend, this.state, this.type);

  constructor(onChange: () => void) {
    this.element.addEventListener("input", onChange);
  }

  get filter(): Filter {
    const states = this.state.value.split(" ");
    return { text: this.search.value, backend: this.backend.value, states, type: this.type.value };
  }

  /** The picked backend's column in the grid, or 0 for none. */
  get column(): number {
    return this.backend.selectedIndex;
  }

  /** Shows all ops whose cell for this backend is in that state. */
  pick(backend: string, state: State): void {
    this.search.value = this.type.value = "";
    this.backend.value = backend;
    this.state.value = state;
  }

  /** Offers what these matrices hold, keeps the choices that still can be made, and returns the chosen matrix. */
  choose(matrices: readonly CoverageMatrix[]): CoverageMatrix | undefined {
    offer(
      this.framework,
      matrices.map(({ title }) => title),
    );
    const matrix = matrices[this.framework.selectedIndex];
    const { column, bar, gaps } = viewOf(matrix);
    const optionFor = (states: readonly State[]) =>
      new Option(states.map((state) => STATES[state].word).join(" or "), states.join(" "));
    if (this.state.length === 0 && matrix) this.state.append(optionFor(gaps), ...bar.map((each) => optionFor([each])));
    offer(this.backend, matrix?.backends ?? [], `Any ${column}`);
    offer(this.type, matrix ? typesOf(matrix) : [], "Any type");
    this.state.hidden = this.backend.value === "";
    return matrix;
  }
}

function offer(select: HTMLSelectElement, values: readonly string[], any?: string): void {
  const options = [...(any ? [new Option(any, "")] : []), ...values.map((value) => new Option(value, value))];
  select.hidden = options.length < 2;
  // Replacing the options would close a list that the user has open.
  if (options.length === select.length && options.every(({ value }, at) => value === select.item(at)?.value)) return;
  const chosen = select.value;
  select.replaceChildren(...options);
  if (values.includes(chosen)) select.value = chosen;
}
