import type { Line, Phrase, Report, Section } from "../core/report";
import type { Span } from "../core/span";
import { codeBlock, escapeMarkdown, inlineCode, markdownTable } from "./markdown";
import { phrasesOf } from "./report-text";

interface MarkdownOptions {
  readonly linkTo: (span: Span) => string;
  /** VS Code draws a hover's table with no borders and no padding, so that its columns run together. */
  readonly padCells?: boolean;
}

export function reportAsMarkdown({ title, signature, sections }: Report, options: MarkdownOptions): string {
  return [
    ...(signature?.startsWith(`${title}(`) ? [] : [`**${escapeMarkdown(title)}**`]),
    // Python's colours suit both PyTorch's schemas and TensorFlow's signatures.
    ...(signature === undefined ? [] : [codeBlock(signature, "python")]),
    ...sections.flatMap((section) => sectionAsMarkdown(section, options)),
  ].join("\n\n");
}

function sectionAsMarkdown({ title, columns = [], rows = [], notes = [] }: Section, options: MarkdownOptions) {
  const write = (line: Line) => phrasesOf(line).reduce((text, phrase) => text + phraseAsMarkdown(phrase, options), "");
  const cells = rows.map((row) => row.map(write));
  return [
    ...(title ? [`**${escapeMarkdown(title)}**`] : []),
    ...(cells.length > 0 ? [markdownTable(columns.map(escapeMarkdown), cells, options.padCells ? "&emsp;" : "")] : []),
    ...notes.map(write),
  ];
}

const MARKS = { strong: "**", muted: "*", struck: "~~" };

function phraseAsMarkdown({ text, style, link }: Phrase, { linkTo }: MarkdownOptions): string {
  // Marks do not count next to a space, so spaces stay outside them.
  const core = text.trim();
  if (core === "") return text && " ";
  const shown = style === "code" ? inlineCode(core) : escapeMarkdown(core);
  const linked = link ? `[${shown}](${linkTo(link)})` : shown;
  const mark = style && style !== "code" ? MARKS[style] : "";
  return `${/^\s/.test(text) ? " " : ""}${mark}${linked}${mark}${/\s$/.test(text) ? " " : ""}`;
}
