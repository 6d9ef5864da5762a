import { unique } from "../core/collections";
import { HOWS, type Counts, type Coverage, type CoverageCell, type How, type Totals } from "../core/answers/coverage";
import type { Span } from "../core/span";
import { counted } from "../core/text/wording";
import { versionedJson } from "./json";
import { escapeMarkdown, markdownTable } from "./markdown";
import type { Positions } from "./positions";
import { alignColumns, painted, type Painted, type Palette, printable } from "./terminal";

const NO_OPS = "The files register no op that has a coverage table.\n";

/** More built-in rows than this would push the summary and the files' own ops off the screen. */
const MOST_UNASKED_ROWS = 100;

const BAR_WIDTH = 24;
/** Each has a mark of its own, so that a bar reads without colour. */
const MARKS: Record<How, string> = { native: "█", decomposes: "▓", "falls-back": "░", raises: "×", unknown: "?" };

/** The summary, then the rows. Without `showsAll`, a long run of built-in ops is only counted. */
export function coverageAsText(matrices: readonly Coverage[], colors: Palette, showsAll = false): string {
  const paints = {
    native: colors.green,
    decomposes: colors.cyan,
    "falls-back": colors.yellow,
    raises: colors.red,
    unknown: colors.dim,
  };
  const heads = (texts: readonly string[]) => texts.map((text) => painted(text, colors.bold));
  const bar = (counts: Counts): Painted => {
    const parts = barWidths(counts).map(([how, width]) => painted(MARKS[how].repeat(width), paints[how]));
    return { text: parts.map(({ text }) => text).join(""), width: BAR_WIDTH };
  };
  // A list of types would make a terminal's columns too wide to compare.
  const brief = (cell: Cell) => withDetails(cell.how, cell, cell.types && counted(cell.types.length, "type"));

  const blocks = matrices.flatMap(({ title, backends, rows, totals }) => {
    const summaries = distinct(totals).map((total) =>
      alignColumns([
        heads([subjectOf(title, total), "", "covered", ...HOWS.map((how) => `${MARKS[how]} ${how}`)]),
        ...total.counts.map((counts, column) => [
          painted(backends[column] ?? ""),
          bar(counts),
          ...figuresOf(counts, total).map((figure) => painted(figure)),
        ]),
      ]),
    );
    const builtIn = rows.filter((row) => row.builtIn).length;
    const shown = showsAll || builtIn <= MOST_UNASKED_ROWS ? rows : rows.filter((row) => !row.builtIn);
    const table = alignColumns([
      heads(["op", ...backends]),
      ...shown.map(({ op, cells }) => [painted(op), ...cells.map((cell) => painted(brief(cell), paints[cell.how]))]),
    ]);
    const advice = `--all lists them, and --backend ${printable(backends.at(-1) ?? "")} --only falls-back,raises a backend's gaps.`;
    return [
      ...summaries,
      ...(shown.length > 0 ? [table] : []),
      ...(shown.length < rows.length ? [[`Not shown: ${counted(builtIn, "built-in op")}. ${advice}`]] : []),
    ];
  });
  return blocks.map((lines) => `${lines.join("\n")}\n`).join("\n") || NO_OPS;
}

export function coverageAsMarkdown(matrices: readonly Coverage[]): string {
  const table = (heads: readonly string[], rows: readonly (readonly string[])[]) =>
    markdownTable(
      heads.map(escapeMarkdown),
      rows.map((row) => row.map(escapeMarkdown)),
    );
  const blocks = matrices.flatMap(({ title, backends, rows, totals }) => [
    `## ${escapeMarkdown(title)}`,
    ...distinct(totals).map((total) =>
      table(
        [subjectOf("All", total), "covered", ...HOWS],
        total.counts.map((counts, column) => [backends[column] ?? "", ...figuresOf(counts, total)]),
      ),
    ),
    table(
      ["Op", ...backends],
      rows.map(({ op, cells }) => [op, ...cells.map((cell) => withDetails(cell.how, cell))]),
    ),
  ]);
  return blocks.map((block) => `${block}\n`).join("\n") || NO_OPS;
}

/**
 * One table for all frameworks, since a CSV file has one header. A backend of another framework is left empty. Each backend
 * has a column of states and, after all of those, one for `how`.
 */
export function coverageAsCsv(matrices: readonly Coverage[]): string {
  const columns = unique(matrices.flatMap((matrix) => matrix.backends));
  const records = matrices.flatMap(({ family, backends, rows, totals }) => {
    const spread = (cells: readonly string[]) => columns.map((backend) => cells[backends.indexOf(backend)] ?? "");
    const ops = rows.map(({ op, cells }) => ({
      name: op,
      states: cells.map((cell) => withDetails(cell.state, cell)),
      hows: cells.map(({ how }) => how),
    }));
    return [...ops, ...distinct(totals).flatMap(csvTotals)].map(({ name, states, hows }) => [
      family,
      name,
      ...spread(states),
      ...spread(hows),
    ]);
  });
  const header = ["framework", "op", ...columns, ...columns.map((backend) => `${backend} how`)];
  return [header, ...records].map((record) => `${record.map(csvField).join(",")}\n`).join("");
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

type Cell = Coverage["rows"][number]["cells"][number];

function withDetails(word: string, cell: CoverageCell, types = cell.types?.join(" ")): string {
  const only = cell.only ? ` [${cell.only.join(" ")} only]` : "";
  return `${word}${cell.types?.length ? ` (${types})` : ""}${only}`;
}

/** Where one namespace has all the ops, its totals would say the same twice. */
function distinct(totals: readonly Totals[]): readonly Totals[] {
  return totals.slice(totals[0]?.ops === totals[1]?.ops ? 1 : 0);
}

function subjectOf(whole: string, { namespace, ops }: Totals): string {
  return `${namespace ?? whole}, ${counted(ops, "op")}`;
}

function figuresOf(counts: Counts, total: Totals): string[] {
  return [coveredShare(counts, total), ...HOWS.map((how) => String(counts.how[how]))];
}

/** What runs on the backend itself. Rounded down, so that 100% means all. */
function coveredShare({ how }: Counts, { ops }: Totals): string {
  return `${Math.floor((100 * (how.native + how.decomposes)) / ops)}%`;
}

/** Whatever occurs at all gets a mark, at the cost of the widest part. */
function barWidths({ how: counts }: Counts): [How, number][] {
  const all = HOWS.reduce((sum, how) => sum + counts[how], 0);
  const widths = HOWS.map((how): [How, number] => [
    how,
    counts[how] && Math.max(1, Math.round((BAR_WIDTH * counts[how]) / all)),
  ]);
  const widest = widths.reduce((most, each) => (each[1] > most[1] ? each : most));
  widest[1] += BAR_WIDTH - widths.reduce((sum, [, width]) => sum + width, 0);
  return widths;
}

function csvTotals(total: Totals): { name: string; states: string[]; hows: string[] }[] {
  const { namespace, ops, counts } = total;
  const subject = `Total${namespace === undefined ? "" : ` of ${namespace}`} (${counted(ops, "op")})`;
  const row = (name: string, state?: (each: Counts) => unknown, how?: (each: Counts) => unknown) => ({
    name: `${subject}: ${name}`,
    states: state ? counts.map(state).map(String) : [],
    hows: how ? counts.map(how).map(String) : [],
  });
  const hasUnknown = counts.some((each) => each.unknown + each.how.unknown > 0);
  const share = (each: Counts) => coveredShare(each, total);
  return [
    ...(["own", "inherited", "none"] as const).map((state) => row(state, (each) => each[state])),
    ...(hasUnknown
      ? [
          row(
            "unknown",
            (each) => each.unknown,
            (each) => each.how.unknown,
          ),
        ]
      : []),
    row("covered", share, share),
    ...HOWS.filter((how) => how !== "unknown").map((how) => row(how, undefined, (each) => each.how[how])),
  ];
}

/** A spreadsheet runs a field that starts like a formula, even a quoted one. */
function csvField(value: string): string {
  const text = printable(value).replace(/^\s*[=+\-@]/, "'$&");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
