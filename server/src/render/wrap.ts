import { alignColumns, painted, type Painted } from "./terminal";

/** Words that stay on one line where they fit, such as a kernel's name and its `(file:line)`. A word is never cut. */
export type WordGroup = readonly Painted[];
export type Cell = readonly WordGroup[];

const GAP = 2;
/** Below this, a column is harder to read than a table that is too wide. */
const NARROWEST = 24;
/** Indents the later lines of a wrapped row, so that they do not look like new rows. */
const HANGING = painted("  ");

/** Aligned columns, of which the widest are wrapped until the table fits `width`, or cannot get narrower. */
export function wrapColumns(rows: readonly (readonly Cell[])[], width: number): string[] {
  const widths = columnWidths(rows, width);
  return alignColumns(
    rows.flatMap((row) => {
      const cells = row.map((cell, column) => wrap(cell, widths[column] ?? width, column === 0));
      const height = Math.max(...cells.map((lines) => lines.length));
      return Array.from({ length: height }, (_, at) => cells.map((lines) => lines[at] ?? painted("")));
    }),
  );
}

export function joined(parts: readonly Painted[], separator = " "): Painted {
  const gaps = Math.max(0, parts.length - 1) * separator.length;
  return {
    text: parts.map((part) => part.text).join(separator),
    width: parts.reduce((sum, part) => sum + part.width, gaps),
  };
}

function columnWidths(rows: readonly (readonly Cell[])[], width: number): number[] {
  const columns: { natural: number; least: number }[] = [];
  for (const row of rows) {
    row.forEach((cell, at) => {
      const column = (columns[at] ??= { natural: 0, least: NARROWEST });
      column.natural = Math.max(column.natural, joined(cell.flat()).width);
      for (const word of cell.flat()) column.least = Math.max(column.least, word.width);
    });
  }
  const cappedAt = (cap: number) => columns.map(({ natural, least }) => Math.min(natural, Math.max(least, cap)));
  let cap = width;
  while (cap > NARROWEST && cappedAt(cap).reduce((sum, each) => sum + each + GAP, -GAP) > width) cap--;
  return cappedAt(cap);
}

function wrap(cell: Cell, width: number, hangs: boolean): Painted[] {
  const lines: Painted[] = [];
  for (const piece of cell.flatMap((group) => (joined(group).width <= width ? joined(group) : group))) {
    const last = lines.at(-1);
    if (last && last.width + 1 + piece.width <= width) lines[lines.length - 1] = joined([last, piece]);
    else lines.push(last && hangs ? joined([HANGING, piece], "") : piece);
  }
  return lines;
}
