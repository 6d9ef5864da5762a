import type { Span } from "./span";

/** A table, a resolved call or any other answer, in no particular look. `render/` gives it one. */
export interface Report {
  readonly title: string;
  /** Shown as code: a schema or an op's signature. */
  readonly signature?: string;
  readonly sections: readonly Section[];
}

/** Where several frameworks describe one op, their sections with the same title and columns become one. */
export interface Section {
  readonly title?: string;
  readonly columns?: readonly string[];
  readonly rows?: readonly (readonly Line[])[];
  /** Sentences below the rows. */
  readonly notes?: readonly Line[];
}

/** Always plain text, never markup: users' names pass through here. */
export type Line = string | readonly (string | Phrase)[];

export interface Phrase {
  readonly text: string;
  readonly style?: "code" | "strong" | "muted" | "struck";
  readonly link?: Span;
}

/** How much to say: a hover fits on a screen, `oplens table` leaves nothing out. */
export type Detail = "brief" | "full";

export function code(text: string, link?: Span): Phrase {
  return { text, style: "code", link };
}

export function muted(text: string, link?: Span): Phrase {
  return { text, style: "muted", link };
}

export function phrasesOf(line: Line): Phrase[] {
  return (typeof line === "string" ? [line] : line).map((part) => (typeof part === "string" ? { text: part } : part));
}
