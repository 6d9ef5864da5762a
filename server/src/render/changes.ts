// The output of `oplens diff`, and the editor's page for it. `range` says between what, as in `since main`.
import type { Change } from "../core/change";
import { code, muted, type Line, type Report } from "../core/report";
import { counted, listed, withShortFloats } from "../core/text/wording";
import { versionedJson } from "./json";
import { codeBlock, escapeMarkdown, inlineCode } from "./markdown";
import type { Positions } from "./positions";
import { printable, type Palette } from "./terminal";

/** GitHub refuses a comment of more than 65,536 characters. */
const MOST_MARKDOWN = 60_000;

export function changesAsJson(changes: readonly Change[], positions: Positions): string {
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
  });
}

export function changesAsText(
  changes: readonly Change[],
  range: string,
  positions: Positions,
  colors: Palette,
): string {
  const blocks = groupsOf(changes).map(({ title, members }) => {
    const lines = members.flatMap((change) => {
      const place = placeOf(change, positions);
      return [
        `  ${colors.cyan(printable(change.op))}  ${printable(sentenceOf(change))}${place ? colors.dim(` (${printable(place)})`) : ""}`,
        ...signatureLines(change).map((line) => `    ${(line.startsWith("-") ? colors.red : colors.green)(line)}`),
      ];
    });
    return `${colors.bold(title)}\n${lines.join("\n")}\n\n`;
  });
  return `${blocks.join("")}${colors.bold(printable(tally(changes, range)))}\n`;
}

export function changesAsMarkdown(changes: readonly Change[], range: string, positions: Positions): string {
  const parts = [`## Operator changes\n\n${escapeMarkdown(tally(changes, range))}\n`];
  let [length, shown] = [0, 0];
  for (const { title, members } of groupsOf(changes)) {
    for (const change of members) {
      const item = (change === members[0] ? `\n### ${title}\n\n` : "") + itemAsMarkdown(change, positions);
      if ((length += item.length) > MOST_MARKDOWN) break;
      parts.push(item);
      shown++;
    }
  }
  const left = changes.length - shown;
  return parts.join("") + (left > 0 ? `\nAnd ${counted(left, "more change")}, which \`oplens diff\` lists.\n` : "");
}

function itemAsMarkdown(change: Change, positions: Positions): string {
  const place = placeOf(change, positions);
  const lines = signatureLines(change);
  const block = lines.length > 0 ? `${codeBlock(lines.join("\n"), "diff").replace(/^/gm, "  ")}\n` : "";
  return `- ${inlineCode(change.op)}: ${escapeMarkdown(sentenceOf(change))}${place ? ` (${inlineCode(place)})` : ""}\n${block}`;
}

export function changesAsReport(changes: readonly Change[], range: string): Report {
  const sections = groupsOf(changes).map(({ title, members }) => ({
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
  return { title: `Operator changes ${range}`, sections: [{ notes: [tally(changes, range)] }, ...sections] };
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
function tally(changes: readonly Change[], range: string): string {
  if (changes.length === 0) return `No op, schema or kernel changed ${range}.`;
  const breaking = changes.filter((change) => change.breaking).length;
  const uncertain = changes.filter((change) => change.isUncertain).length;
  return `${counted(changes.length, "change")} ${range}: ${breaking || "none"} breaking${uncertain > 0 ? `, ${uncertain} uncertain` : ""}.`;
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
