// `render/` gives reports and findings their look: text, Markdown, JSON, CSV or SARIF. It knows no framework and reads no file.
// This file lays a `Report` out for a terminal, as `oplens table` and `oplens resolve` print it.
import { groupBy, unique } from "../core/collections";
import { muted, phrasesOf, type Line, type Report, type Section } from "../core/report";
import type { Span } from "../core/span";
import type { Positions } from "./positions";
import { painted, palette, printable, type Painted, type Palette } from "./terminal";
import { joined, wrapColumns, type Cell } from "./wrap";

const TABLE_WIDTH = 108;

/** Gives a link's file and line, such as `ops.cpp:12`. */
type Where = (link: Span) => string;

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

function reportAsText({ title, signature, sections }: Report, positions: Positions, colors: Palette): string {
  const head = [colors.bold(printable(title)), ...(signature?.split("\n").map(printable) ?? [])];
  const where = placesIn(sections, positions);
  const blocks = [head, ...sections.map((section) => sectionAsText(section, where, colors))];
  return blocks.flatMap((lines) => (lines.length > 0 ? [`${lines.join("\n")}\n`] : [])).join("\n");
}

/** A file's path is given once. After that, only as much of its end as tells it from the report's other files. */
function placesIn(sections: readonly Section[], positions: Positions): Where {
  const files = unique(
    sections
      .flatMap(({ rows = [], notes = [] }) => [...rows.flat(), ...notes])
      .flatMap((line) => phrasesOf(line).flatMap(({ link }) => link?.file ?? [])),
  );
  const owners = groupBy(files.flatMap(endsOf), (end) => end);
  const given = new Set<string>();
  return (link) => {
    const { file, line } = positions.place(link.file, link.start);
    const short = given.has(file) ? endsOf(file).find((end) => owners.get(end)?.length === 1) : undefined;
    given.add(file);
    return `${short ?? file}:${line}`;
  };
}

/** `c.h`, `b/c.h`, `a/b/c.h`. */
function endsOf(file: string): string[] {
  return file.split("/").map((_, at, segments) => segments.slice(-1 - at).join("/"));
}

function sectionAsText({ title, columns, rows = [], notes = [] }: Section, where: Where, colors: Palette): string[] {
  const paint = (line: Line) => paintLine(line, where, colors);
  const heads = columns && rows.length > 0 ? [columns.map((text) => paint([muted(text)]))] : [];
  return [
    ...(title ? [colors.bold(printable(title))] : []),
    ...wrapColumns([...heads, ...rows.map((row) => row.map(paint))], TABLE_WIDTH).map((line) => `  ${line}`),
    ...notes.map((note) => joined(paint(note).flat()).text),
  ];
}

/** A line may break at any space in prose. A name is never cut, but its `(file:line)` may go to the next line. */
function paintLine(line: Line, where: Where, colors: Palette): Cell {
  const styles = { code: colors.cyan, strong: colors.bold, muted: colors.dim, struck: colors.strikethrough };
  const groups: Painted[][] = [[]];
  const append = (part: Painted) => {
    const group = groups.at(-1) ?? [];
    group.push(joined([...group.splice(-1), part], ""));
  };
  for (const { text, style, link } of phrasesOf(line)) {
    const shown = style === "struck" && !colors.isColorSupported ? `~~${text}~~` : text;
    const words = style === "code" || style === "struck" ? [shown] : shown.split(" ");
    words.forEach((word, at) => {
      if (at > 0) groups.push([]);
      if (word !== "") append(painted(word, style && styles[style]));
    });
    if (link) groups.at(-1)?.push(painted(`(${where(link)})`, colors.dim));
  }
  return groups.filter((group) => group.length > 0);
}
