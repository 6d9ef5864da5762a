import { phrasesOf, type Line, type Phrase, type Report, type Section } from "../core/report";
import type { Span } from "../core/span";
import { codeBlock, escapeMarkdown, inlineCode, markdownTable } from "./markdown";

interface MarkdownOptions {
  readonly linkTo: (span: Span) => string;
  /** VS Code draws a hover's table with no borders or padding, and cannot scroll it sideways. */
  readonly forVsCode?: boolean;
}

export function reportAsMarkdown({ title, signature, sections }: Report, options: MarkdownOptions): string {
  return [
    ...(signature?.startsWith(`${title}(`) ? [] : [`**${escapeMarkdown(title)}**`]),
    // The colours of C++ suit both PyTorch's schemas and TensorFlow's signatures.
    ...(signature === undefined ? [] : [codeBlock(signature, "cpp")]),
    ...sections.flatMap((section) => sectionAsMarkdown(section, options)),
  ].join("\n\n");
}

function sectionAsMarkdown({ title, columns = [], rows = [], notes = [] }: Section, options: MarkdownOptions) {
  const write = (line: Line) => phrasesOf(line).reduce((text, phrase) => text + phraseAsMarkdown(phrase, options), "");
  const cells = rows.map((row) => row.map((cell) => write(options.forVsCode ? phrasesOf(cell).map(shortened) : cell)));
  return [
    ...(title ? [`**${escapeMarkdown(title)}**`] : []),
    ...(cells.length > 0 ? [markdownTable(columns.map(escapeMarkdown), cells, options.forVsCode ? "&emsp;" : "")] : []),
    ...notes.map(write),
  ];
}

const LONGEST_NAME = 32;

/** Shortens a long C++ name: its leading namespaces go first, and then its middle. */
function shortened(phrase: Phrase): Phrase {
  if (phrase.style !== "code" && phrase.style !== "struck") return phrase;
  let { text } = phrase;
  while (text.length > LONGEST_NAME && /^…?\w+::/.test(text)) text = text.replace(/^…?\w+::/, "…");
  if (text.length > LONGEST_NAME) text = `${text.slice(0, LONGEST_NAME / 2)}…${text.slice(1 - LONGEST_NAME / 2)}`;
  return { ...phrase, text };
}

const MARKS = { strong: "**", muted: "*", struck: "~~" };

function phraseAsMarkdown({ text, style, link }: Phrase, { linkTo }: MarkdownOptions): string {
  // Markdown ignores `*` next to a space, so the spaces stay outside the marks.
  const core = text.trim();
  if (core === "") return text && " ";
  const shown = style === "code" ? inlineCode(core) : escapeMarkdown(core);
  const linked = link ? `[${shown}](${linkTo(link)})` : shown;
  const mark = style && style !== "code" ? MARKS[style] : "";
  return `${/^\s/.test(text) ? " " : ""}${mark}${linked}${mark}${/\s$/.test(text) ? " " : ""}`;
}
