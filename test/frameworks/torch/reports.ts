import { phrasesOf } from "../../../server/src/core/report";

export function textOf(line) {
  return phrasesOf(line)
    .map(({ text, style }) => (style === "struck" ? `~${text}~` : text))
    .join("");
}

/** Each row with its cells between bars, then the notes. */
export function linesOf({ rows = [], notes = [] }) {
  return [...rows.map((row) => row.map(textOf).join(" | ")), ...notes.map(textOf)];
}
