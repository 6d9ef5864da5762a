import colors from "picocolors";
import type stringWidth from "string-width";

export type Palette = ReturnType<typeof colors.createColors>;

export function palette(colored: boolean): Palette {
  return colors.createColors(colored);
}

/** Makes a user's text safe for a terminal: one line, with no escape sequences and no marks that reorder text. */
export function printable(text: string): string {
  return text.replace(/\s*[\r\n]\s*|\t/g, " ").replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
}

/** The columns that printable text takes. */
export function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Loading it takes 35 ms, and most output is ASCII.
  return (require("string-width") as { default: typeof stringWidth }).default(text);
}

/** Text that may hold colour codes, with the width of what shows. */
export interface Painted {
  readonly text: string;
  readonly width: number;
}

export function painted(text: string, paint: (text: string) => string = String): Painted {
  const shown = printable(text);
  return { text: shown && paint(shown), width: widthOf(shown) };
}

export function alignColumns(rows: readonly (readonly Painted[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.width)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.text + " ".repeat((widths[column] ?? 0) - cell.width))
      .join("  ")
      .trimEnd(),
  );
}
