import { unique } from "../core/collections";
import type { Coverage, CoverageCell, Totals } from "../core/coverage";
import type { Span } from "../core/span";
import { counted } from "../core/text/wording";
import { versionedJson } from "./json";
import { escapeMarkdown, markdownTable } from "./markdown";
import type { Positions } from "./positions";
import { alignColumns, painted, printable, type Palette } from "./terminal";

const NO_OPS = "The files register no op that has a coverage table.\n";

export function coverageAsText(matrices: readonly Coverage[], colors: Palette): string {
  const paints = { own: colors.green, inherited: colors.cyan, none: colors.dim, unknown: colors.yellow };
  // A list of types would make a terminal's columns too wide to compare.
  const brief = (cell: CoverageCell) => cellAsText(cell, cell.types && counted(cell.types.length, "type"));
  const tables = matrices.map(({ title, backends, rows, totals }) => {
    const lines = alignColumns([
      [title, ...backends].map((head) => painted(head, colors.bold)),
      ...rows.map(({ op, cells }) => [painted(op), ...cells.map((cell) => painted(brief(cell), paints[cell.state]))]),
      [],
      ...totalsAsRows(totals).map((row) => row.map((cell) => painted(cell))),
    ]);
    return `${lines.join("\n")}\n`;
  });
  return tables.join("\n") || NO_OPS;
}

export function coverageAsMarkdown(matrices: readonly Coverage[]): string {
  const tables = matrices.map(({ title, backends, rows, totals }) => {
    const table = markdownTable(["Op", ...backends].map(escapeMarkdown), [
      ...rows.map(({ op, cells }) => [op, ...cells.map((cell) => cellAsText(cell))].map(escapeMarkdown)),
      ...totalsAsRows(totals).map((row) => row.map((cell) => `**${escapeMarkdown(cell)}**`)),
    ]);
    return `## ${escapeMarkdown(title)}\n\n${table}\n`;
  });
  return tables.join("\n") || NO_OPS;
}

/** One table for all frameworks, since a CSV file has one header. A backend of another framework is left empty. */
export function coverageAsCsv(matrices: readonly Coverage[]): string {
  const columns = unique(matrices.flatMap((matrix) => matrix.backends));
  const records = matrices.flatMap(({ family, backends, rows, totals }) =>
    [...rows.map(({ op, cells }) => [op, ...cells.map((cell) => cellAsText(cell))]), ...totalsAsRows(totals)].map(
      ([name = "", ...cells]) => [family, name, ...columns.map((backend) => cells[backends.indexOf(backend)] ?? "")],
    ),
  );
  return [["framework", "op", ...columns], ...records].map((record) => `${record.map(csvField).join(",")}\n`).join("");
}

export function coverageAsJson(matrices: readonly Coverage[], positions: Positions): string {
  const locate = (span?: Span) => {
    const place = span && positions.place(span.file, span.start);
    return { file: place?.file ?? null, line: place?.line ?? null };
  };
  const families = matrices.map(({ family, backends, rows, totals }): [string, object] => {
    const byBackend = (values: readonly object[]) => Object.fromEntries(backends.map((name, at) => [name, values[at]]));
    const ops = rows.map(({ op, builtIn, definition, cells }) => ({
      op,
      builtIn,
      ...locate(definition),
      cells: byBackend(cells.map(({ link, ...cell }) => (link ? { ...cell, ...locate(link) } : cell))),
    }));
    const sums = totals.map(({ namespace = null, ops, counts }) => ({ namespace, ops, backends: byBackend(counts) }));
    return [family, { backends, ops, totals: sums }];
  });
  return versionedJson(Object.fromEntries(families));
}

function cellAsText(cell: CoverageCell, types = cell.types?.join(" ")): string {
  const only = cell.only ? ` [${cell.only.join(" ")} only]` : "";
  return `${cell.state}${cell.types?.length ? ` (${types})` : ""}${only}`;
}

/** Where one namespace has all the ops, its totals would say the same twice. */
function totalsAsRows(totals: readonly Totals[]): string[][] {
  return totals.slice(totals[0]?.ops === totals[1]?.ops ? 1 : 0).flatMap(sumsAsRows);
}

function sumsAsRows({ namespace, ops, counts }: Totals): string[][] {
  const subject =
    namespace === undefined ? `Total (${counted(ops, "op")})` : `Total of ${namespace} (${counted(ops, "op")})`;
  const states = (["own", "inherited", "none", "unknown"] as const).filter(
    (state) => state !== "unknown" || counts.some((count) => count.unknown > 0),
  );
  return [
    ...states.map((state) => [`${subject}: ${state}`, ...counts.map((count) => String(count[state]))]),
    // Rounded down, so that 100% means all.
    [`${subject}: covered`, ...counts.map(({ own, inherited }) => `${Math.floor((100 * (own + inherited)) / ops)}%`)],
  ];
}

/** A spreadsheet runs a field that starts like a formula, even a quoted one. */
function csvField(value: string): string {
  const text = printable(value).replace(/^\s*[=+\-@]/, "'$&");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
