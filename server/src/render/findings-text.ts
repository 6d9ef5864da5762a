import { groupBy } from "../core/collections";
import type { Unread } from "../core/fact";
import { SEVERITIES, type Finding, type ReadingSummary, type ReleaseSummary } from "../core/finding";
import type { Span } from "../core/span";
import { counted, listed, sentencesOf } from "../core/text/wording";
import type { Positions } from "./positions";
import { printable, widthOf, type Palette } from "./terminal";

/** Generated code and graphs may hold a whole file on one line. */
const EXCERPT_LENGTH = 160;
const EXCERPT_LEAD = 40;

/** In a compiler's format, which editors and CI systems already turn into links. A hint gets no excerpt. */
export function findingAsText(finding: Finding, positions: Positions, colors: Palette): string {
  const paint = { error: colors.red, warning: colors.yellow, info: colors.blue, hint: colors.dim }[finding.severity];
  const place = colors.bold(`${placeAsText(finding.span, positions)}:`);
  const [headline = "", ...rest] = sentencesOf(finding.message);
  const remark = (text: string) => `      ${colors.dim("=")} ${printable(text)}\n`;
  const head = `${place} ${paint(`${finding.severity}:`)} ${printable(headline)} ${colors.dim(`[${finding.code}]`)}\n`;
  if (finding.severity === "hint") return rest.length > 0 ? head + remark(rest.join(" ")) : head;
  const notes = finding.related.map(
    ({ span, message }) =>
      `${placeAsText(span, positions)}: ${colors.cyan("note:")} ${printable(message)}\n` +
      excerpt(span, positions, colors.cyan, colors),
  );
  return `${head}${excerpt(finding.span, positions, paint, colors)}${rest.map(remark).join("")}${notes.join("")}\n`;
}

export function unreadAsText({ span, reason, count = 1 }: Unread, positions: Positions, colors: Palette): string {
  return `${placeAsText(span, positions)}: ${colors.dim("unread:")} ${printable(reason)}${count > 1 ? ` (${count} registrations)` : ""}\n`;
}

const MOST_NAMED = 4;

/** The lines after the tally. `advice` follows the number of unread registrations. */
export function summaryAsText(summary: ReadingSummary, advice: string, positions: Positions): string {
  const { ops, registrations, unread, behindMacros, skipped, earlier, releases } = summary;
  const some = (names: readonly string[]) =>
    printable(
      listed(
        names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), `${names.length - MOST_NAMED} more`] : names,
        "and",
      ),
    );
  const hidden = behindMacros.reduce((sum, each) => sum + each.registrations, 0);
  const macros = behindMacros.map((each) => `${each.macro} (${each.registrations})`);
  const lines = [
    !!earlier?.findings &&
      `Left out ${counted(earlier.findings, "finding")} that ${printable(earlier.revision)} has too.`,
    `Read ${counted(registrations, "registration")} of ${counted(ops, "op")}.${unread > 0 ? ` ${counted(unread, "registration")} could not be read${advice}.` : ""}`,
    releases.length > 0 && printable(`Judged by ${releasesAsText(releases)}.`),
    hidden > 0 &&
      `${counted(hidden, "more registration")} behind macros that nothing sets: ${some(macros)}. Set one with -D.`,
    skipped.length > 0 &&
      `Skipped ${some(skipped.map((folder) => positions.path(folder)))}. Name a folder to have it read.`,
  ];
  return lines.map((line) => (line ? `${line}\n` : "")).join("");
}

/** `torch-2.7 and torch-2.14 (set in oplens.json)`. */
export function releasesAsText(releases: readonly ReleaseSummary[]): string {
  const parts = [...groupBy(releases, ({ reason }) => reason)].map(([reason, same]) => {
    const standIns = same.flatMap(({ name, nearest }) =>
      nearest ? `; ${name} is not bundled, so the nearest, ${nearest}, stands in` : [],
    );
    return `${listed(same.map(({ name }) => name))} (${reason}${standIns.join("")})`;
  });
  return parts.join(", and by ");
}

/** `1 error and 2 warnings.` */
export function tally(findings: readonly Finding[]): string {
  const bySeverity = groupBy(findings, (finding) => finding.severity);
  const counts = SEVERITIES.flatMap((severity) => {
    const count = bySeverity.get(severity)?.length;
    return count ? [severity === "info" ? `${count} info` : counted(count, severity)] : [];
  });
  return counts.length > 0 ? `${listed(counts)}.` : "No findings.";
}

function placeAsText(span: Span, positions: Positions): string {
  const { file, line, column } = positions.place(span.file, span.start);
  return `${printable(file)}:${line}:${column}`;
}

function excerpt(span: Span, positions: Positions, paint: (text: string) => string, colors: Palette): string {
  if (span.end === 0) return "";
  const { start, end } = positions.range(span);
  const line = positions.lineText(span.file, start.line);
  const from = line.length > EXCERPT_LENGTH ? Math.max(0, start.character - EXCERPT_LEAD) : 0;
  const to = Math.min(line.length, from + EXCERPT_LENGTH);
  const show = (until: number) => (from > 0 ? "…" : "") + printable(line.slice(from, until).replaceAll("\t", "    "));
  const indent = widthOf(show(start.character));
  const length = widthOf(show(end.line === start.line ? Math.min(end.character, to) : to).trimEnd()) - indent;
  const number = String(start.line + 1).padStart(5);
  return (
    `${colors.dim(`${number} |`)} ${show(to).trimEnd()}${to < line.length ? "…" : ""}\n` +
    `${colors.dim(`${" ".repeat(number.length)} |`)} ${" ".repeat(indent)}${paint("^".repeat(Math.max(1, length)))}\n`
  );
}
