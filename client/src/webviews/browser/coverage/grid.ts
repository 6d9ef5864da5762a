import { element } from "../element";

const ROW_HEIGHT = 24;
const SPARE_ROWS = 8;

export interface GridCell {
  readonly content: readonly (Node | string)[];
  /** The whole of what the cell stands for, where it has room for only a part. */
  readonly description: string;
  readonly class?: string;
  readonly sort?: "ascending" | "descending";
  /** What a click or Enter does. */
  readonly activate?: () => void;
}

interface GridContent {
  /** The column headers, then any rows that stay in sight with them. */
  readonly head: readonly (readonly GridCell[])[];
  readonly rows: number;
  row(index: number): readonly GridCell[];
}

/** An ARIA grid that holds only the rows in sight. The focus stays on the grid, since rows come and go. */
export class Grid {
  private readonly head = element("div", { class: "head", role: "rowgroup" });
  private readonly body = element("div", { class: "body", role: "rowgroup" });
  readonly element = element("div", { class: "grid", role: "grid", tabindex: 0 }, this.head, this.body);
  private content: GridContent = { head: [], rows: 0, row: () => [] };
  /** The rows that are in the document. Like `active.row`, their numbers count the head's rows too. */
  private readonly drawn = new Map<number, HTMLElement>();
  private active = { row: 0, column: 0 };

  constructor(
    label: string,
    private readonly onActive: (cell: GridCell | undefined) => void,
  ) {
    this.element.ariaLabel = label;
    this.element.style.setProperty("--row-height", `${ROW_HEIGHT}px`);
    this.element.addEventListener("scroll", () => this.drawRowsInSight());
    this.element.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.drawRowsInSight()).observe(this.element);
  }

  show(content: GridContent): void {
    this.content = content;
    this.element.ariaRowCount = String(content.head.length + content.rows);
    this.element.style.setProperty("--columns", String((content.head[0]?.length ?? 1) - 1));
    this.body.style.height = `${content.rows * ROW_HEIGHT}px`;
    this.head.replaceChildren(...content.head.map((_, row) => this.drawRow(row)));
    this.body.replaceChildren();
    this.drawn.clear();
    this.setActive(this.active.row, this.active.column);
  }

  scrollToTop(): void {
    this.element.scrollTop = 0;
    this.setActive(0, this.active.column);
  }

  showColumn(column: number): void {
    this.moveTo(0, column);
  }

  focusFirstRow(): void {
    this.element.focus();
    this.moveTo(this.content.head.length, this.active.column);
  }

  private cellsOf(row: number): readonly GridCell[] {
    return this.content.head[row] ?? this.content.row(row - this.content.head.length);
  }

  private drawRow(row: number): HTMLElement {
    const cells = this.cellsOf(row).map((cell, column) => {
      const attributes = {
        id: `cell-${row}-${column}`,
        role: row === 0 ? "columnheader" : column === 0 ? "rowheader" : "gridcell",
        class: [cell.class, cell.activate && "clickable"].filter(Boolean).join(" "),
        title: cell.description,
        "aria-sort": cell.sort,
      };
      const drawn = element("div", attributes, ...cell.content);
      drawn.addEventListener("click", () => {
        this.setActive(row, column);
        cell.activate?.();
      });
      return drawn;
    });
    return element("div", { role: "row", "aria-rowindex": row + 1 }, ...cells);
  }

  private drawRowsInSight(): void {
    const { head, rows } = this.content;
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.min(rows, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS);
    const wanted = new Set(Array.from({ length: Math.max(0, end - first) }, (_, at) => head.length + first + at));
    // A screen reader follows the active cell, so its row stays wherever it is.
    if (this.active.row >= head.length) wanted.add(this.active.row);

    for (const [row, drawn] of this.drawn) {
      if (wanted.has(row)) continue;
      drawn.remove();
      this.drawn.delete(row);
    }
    let next: HTMLElement | null = null;
    for (const row of [...wanted].sort((a, b) => b - a)) {
      const drawn: HTMLElement = this.drawn.get(row) ?? this.body.insertBefore(this.drawRow(row), next);
      drawn.style.top = `${(row - head.length) * ROW_HEIGHT}px`;
      this.drawn.set(row, drawn);
      next = drawn;
    }
  }

  private press(event: KeyboardEvent): void {
    const { row, column } = this.active;
    const page = Math.max(1, Math.floor((this.element.clientHeight - this.head.offsetHeight) / ROW_HEIGHT) - 1);
    const far = event.ctrlKey || event.metaKey;
    const activate = () => this.cellsOf(row)[column]?.activate?.();
    const actions: Record<string, () => void> = {
      ArrowUp: () => this.moveTo(row - 1, column),
      ArrowDown: () => this.moveTo(row + 1, column),
      ArrowLeft: () => this.moveTo(row, column - 1),
      ArrowRight: () => this.moveTo(row, column + 1),
      PageUp: () => this.moveTo(row - page, column),
      PageDown: () => this.moveTo(row + page, column),
      Home: () => this.moveTo(far ? 0 : row, 0),
      End: () => this.moveTo(far ? Infinity : row, Infinity),
      Enter: activate,
      " ": activate,
    };
    const action = actions[event.key];
    // Alt with an arrow, and Ctrl with a page key, are the editor's own.
    if (!action || event.altKey || (far && event.key.startsWith("Page"))) return;
    event.preventDefault();
    action();
  }

  private moveTo(row: number, column: number): void {
    const cell = this.setActive(row, column);
    // The head and the first column lie over the cells that scroll under them.
    this.element.style.scrollPaddingTop = `${this.head.offsetHeight}px`;
    this.element.style.scrollPaddingLeft = `${this.head.querySelector<HTMLElement>("#cell-0-0")?.offsetWidth ?? 0}px`;
    if (this.active.row < this.content.head.length) this.element.scrollTop = 0;
    cell?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.drawRowsInSight();
  }

  private setActive(row: number, column: number): HTMLElement | null {
    const within = (value: number, count: number) => Math.max(0, Math.min(value, count - 1));
    const { head, rows } = this.content;
    this.active = { row: within(row, head.length + rows), column: within(column, head[0]?.length ?? 0) };
    this.drawRowsInSight();

    const id = `cell-${this.active.row}-${this.active.column}`;
    const cell = document.getElementById(id);
    this.element.querySelector(".active")?.classList.remove("active");
    cell?.classList.add("active");
    this.element.setAttribute("aria-activedescendant", id);
    this.onActive(this.cellsOf(this.active.row)[this.active.column]);
    return cell;
  }
}
