/** Text that Markdown shows as it is: no emphasis, HTML, link or bare address survives. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Bidi_Control}]+/gu, " ")
    .replace(/[\\`*[\]<>|~&#$@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\.|^[-+=](?=\s)|(?<=^\d+)[.)]/gi, "\\$&");
}

export function inlineCode(text: string): string {
  // In a table, some renderers end a code span at one of these characters, and would read the rest as markup.
  return /^$|[`|\\\p{Cc}\p{Bidi_Control}]/u.test(text) ? escapeMarkdown(text) : `\`${text}\``;
}

export function codeBlock(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** The cells are Markdown already. */
export function markdownTable(heads: readonly string[], rows: readonly (readonly string[])[], padding = ""): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), heads.length);
  const line = (cells: readonly string[], after: string) =>
    `| ${Array.from({ length: width }, (_, column) => cells[column] ?? "").join(`${after} | `)} |`;
  const rule = line(Array<string>(width).fill(":--"), "");
  return [line(heads, padding), rule, ...rows.map((row) => line(row, padding))].join("\n");
}
