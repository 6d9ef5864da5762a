import stringWidth from "string-width";
import colors from "picocolors";

export type Palette = ReturnType<typeof colors.createColors>;

export function palette(colored: boolean): Palette {
  return colors.createColors(colored);
}

/** One line that a terminal shows and does not obey: no escapes, and no marks that reorder text. */
export function printable(text: string): string {
  return text.replace(/\s*[\r\n]\s*|\t/g, " ").replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
}

/** Text that may hold colour codes, with the width of what shows. */
export interface Painted {
  readonly text: string;
  readonly width: number;
}

export function painted(text: string, paint: (text: string) => string = String): Painted {
  const shown = printable(text);
  return { text: shown && paint(shown), width: stringWidth(shown) };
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
