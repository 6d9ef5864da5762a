// The output of `oplens diff`, and the editor's page for it.
import type { Change, Diff } from "../core/answers/change";
import { code, muted, type Line, type Report } from "../core/report";
import { counted, listed, withShortFloats } from "../core/text/wording";
import { versionedJson } from "./json";
import { codeBlock, escapeMarkdown, inlineCode } from "./markdown";
import type { Positions } from "./positions";
import { printable, type Palette } from "./terminal";

/** GitHub refuses a comment of more than 65,536 characters. */
const MOST_MARKDOWN = 60_000;
const UNCOMPARED = "Not compared";

export function changesAsJson({ changes, uncompared }: Diff, positions: Positions): string {
  return versionedJson({
    changes: changes.map(({ framework, op, kind, key, breaking, before, after, summary, span, ...rest }) => {
      const place = span && positions.place(span.file, span.start);
      return {
        ...{ framework, op, kind, key, breaking, before, after, summary },
        uncertain: rest.isUncertain,
        configurations: rest.configurations,
        file: place?.file ?? null,
        line: place?.line ?? null,
      };
    }),
    uncompared:
      uncompared.length > 0
        ? uncompared.map(({ file, reason }) => ({ file: positions.path(file), reason }))
        : undefined,
  });
}

export function changesAsText(diff: Diff, positions: Positions, colors: Palette): string {
  const blocks = groupsOf(diff.changes).map(({ title, members }) => {
    const lines = members.flatMap((change) => {
      const place = placeOf(change, positions);
      return [
        `  ${colors.cyan(printable(change.op))}  ${printable(sentenceOf(change))}${place ? colors.dim(` (${printable(place)})`) : ""}`,
        ...signatureLines(change).map((line) => `    ${(line.startsWith("-") ? colors.red : colors.green)(line)}`),
      ];
    });
    return `${colors.bold(title)}\n${lines.join("\n")}\n\n`;
  });
  const files = diff.uncompared.map(({ file, reason }) => `  ${printable(`${positions.path(file)}: ${reason}`)}\n`);
  if (files.length > 0) blocks.push(`${colors.bold(UNCOMPARED)}\n${files.join("")}\n`);
  return `${blocks.join("")}${colors.bold(printable(tally(diff)))}\n`;
}

export function changesAsMarkdown(diff: Diff, positions: Positions): string {
  const groups = groupsOf(diff.changes).map(({ title, members }) => ({
    title,
    items: members.map((change) => itemAsMarkdown(change, positions)),
  }));
  const files = diff.uncompared.map(
    ({ file, reason }) => `- ${inlineCode(positions.path(file))}: ${escapeMarkdown(reason)}\n`,
  );
  const items = [...groups, { title: UNCOMPARED, items: files }].flatMap(({ title, items }) =>
    items.map((item, at) => (at === 0 ? `\n### ${title}\n\n${item}` : item)),
  );
  let length = 0;
  const shown = items.filter((item) => (length += item.length) <= MOST_MARKDOWN);
  const left = items.length - shown.length;
  const rest = left > 0 ? `\nAnd ${counted(left, "more change")}, which \`oplens diff\` lists.\n` : "";
  return `## Operator changes\n\n${escapeMarkdown(tally(diff))}\n${shown.join("")}${rest}`;
}

function itemAsMarkdown(change: Change, positions: Positions): string {
  const place = placeOf(change, positions);
  const lines = signatureLines(change);
  const block = lines.length > 0 ? `${codeBlock(lines.join("\n"), "diff").replace(/^/gm, "  ")}\n` : "";
  return `- ${inlineCode(change.op)}: ${escapeMarkdown(sentenceOf(change))}${place ? ` (${inlineCode(place)})` : ""}\n${block}`;
}

export function changesAsReport(diff: Diff, positions: Positions): Report {
  const sections = groupsOf(diff.changes).map(({ title, members }) => ({
    title,
    columns: ["Op", "Change"],
    rows: members.flatMap((change): Line[][] => [
      [[code(change.op, change.span)], sentenceOf(change)],
      ...signatureLines(change).map((line) => [
        "",
        [muted(line.startsWith("-") ? "was " : "is "), code(line.slice(2))],
      ]),
    ]),
  }));
  const rows = diff.uncompared.map(({ file, reason }): Line[] => [[code(positions.path(file))], reason]);
  if (rows.length > 0) sections.push({ title: UNCOMPARED, columns: ["File", "Why"], rows });
  return { title: `Operator changes ${diff.range}`, sections: [{ notes: [tally(diff)] }, ...sections] };
}

function groupsOf(changes: readonly Change[]): { title: string; members: Change[] }[] {
  const groups = [
    { title: "Breaking", members: changes.filter(({ breaking }) => breaking) },
    { title: "Uncertain", members: changes.filter(({ isUncertain }) => isUncertain) },
    { title: "Not breaking", members: changes.filter(({ breaking, isUncertain }) => !breaking && !isUncertain) },
  ];
  return groups.filter(({ members }) => members.length > 0);
}

/** `3 changes since main: 1 breaking.` */
function tally({ changes, range, uncompared }: Diff): string {
  const files = counted(uncompared.length, "file");
  if (changes.length === 0 && uncompared.length > 0) return `No change was seen ${range}, but ${files} may hide one.`;
  if (changes.length === 0) return `No op, schema or kernel changed ${range}.`;
  const breaking = changes.filter((change) => change.breaking).length;
  const uncertain = changes.filter((change) => change.isUncertain).length;
  const more = uncompared.length > 0 ? ` ${files} may hide more.` : "";
  return `${counted(changes.length, "change")} ${range}: ${breaking || "none"} breaking${uncertain > 0 ? `, ${uncertain} uncertain` : ""}.${more}`;
}

function sentenceOf({ summary, configurations }: Change): string {
  return summary + (configurations ? ` Only in ${listed(configurations)}.` : "");
}

/** A kernel's summary names it already. */
function signatureLines({ kind, before, after }: Change): string[] {
  const lines = kind === "kernel" ? [] : [before && `- ${before}`, after && `+ ${after}`];
  return lines.flatMap((line) => (line ? printable(withShortFloats(line)) : []));
}

function placeOf({ span }: Change, positions: Positions): string | undefined {
  const place = span && positions.place(span.file, span.start);
  return place && `${place.file}:${place.line}`;
}
