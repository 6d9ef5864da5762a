import type { Line, Phrase, Report, Section } from "../core/report";
import type { Positions } from "./positions";
import { alignColumns, painted, palette, printable, type Painted, type Palette } from "./terminal";

export function reportsAsText(reports: readonly Report[], positions: Positions, colors = palette(false)): string {
  return reports.map((report) => reportAsText(report, positions, colors)).join("\n");
}

/** One row a line with single spaces and no column heads, so that a script can compare it word for word. */
export function reportAsWords(report: Report): string {
  const words = (line: Line) => phrasesOf(line).reduce((text, phrase) => text + phrase.text, "");
  const blocks = report.sections.map(({ title, rows = [], notes = [] }) => [
    ...(title === undefined ? [] : [title]),
    ...rows.map((row) => row.map(words).filter(Boolean).join(" ")),
    ...notes.map(words),
  ]);
  return blocks.map((lines) => `${lines.map(printable).join("\n")}\n`).join("\n");
}

export function phrasesOf(line: Line): Phrase[] {
  return (typeof line === "string" ? [line] : line).map((part) => (typeof part === "string" ? { text: part } : part));
}

function reportAsText(report: Report, positions: Positions, colors: Palette): string {
  const head = [colors.bold(printable(report.title)), ...(report.signature?.split("\n").map(printable) ?? [])];
  const blocks = [head, ...report.sections.map((section) => sectionAsText(section, positions, colors))];
  return blocks.flatMap((lines) => (lines.length > 0 ? [`${lines.join("\n")}\n`] : [])).join("\n");
}

function sectionAsText({ title, columns, rows = [], notes = [] }: Section, positions: Positions, colors: Palette) {
  const paint = (line: Line) => paintLine(line, positions, colors);
  const heads = columns && rows.length > 0 ? [columns.map((column) => painted(column, colors.dim))] : [];
  const table = alignColumns([...heads, ...rows.map((row) => row.map(paint))]).map((line) => `  ${line}`);
  return [...(title ? [colors.bold(printable(title))] : []), ...table, ...notes.map((note) => paint(note).text)];
}

function paintLine(line: Line, positions: Positions, colors: Palette): Painted {
  const styles = { code: colors.cyan, strong: colors.bold, muted: colors.dim, struck: colors.strikethrough };
  const parts = phrasesOf(line).flatMap(({ text, style, link }) => {
    const phrase = painted(
      style === "struck" && !colors.isColorSupported ? `~~${text}~~` : text,
      style && styles[style],
    );
    if (!link) return [phrase];
    const { file, line } = positions.place(link.file, link.start);
    return [phrase, painted(` (${file}:${line})`, colors.dim)];
  });
  return { text: parts.map((part) => part.text).join(""), width: parts.reduce((sum, part) => sum + part.width, 0) };
}
