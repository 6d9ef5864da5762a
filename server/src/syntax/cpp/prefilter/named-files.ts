import { isCpp } from "../file-names";

/** A directive up to the end of the path in it. */
const NAMED_FILE = /#[^"<\n#]*["<](([^">\n#/\\]*)(?:[/\\]([^">\n#/\\]*)){0,100})(?<=\w)(?=[">])/y;

const INCLUDE = /#\s*include/y;
const COMPUTED_INCLUDE = /#\s*include\s+[A-Za-z_]/;

export interface NamedFile {
  /** As written. */
  readonly path: string;
  /** Its parts before the first slash and after the last. */
  readonly first: string;
  readonly name: string;
  readonly isAngled: boolean;
}

/** The files that a text may include, and some more. This costs a small part of finding its directives. */
export function filesNamedIn(text: string): NamedFile[] {
  const named: NamedFile[] = [];
  let computes: boolean | undefined;
  for (let at = text.indexOf("#"); at >= 0; at = text.indexOf("#", at + 1)) {
    NAMED_FILE.lastIndex = at;
    const match = NAMED_FILE.exec(text);
    if (!match) continue;
    const first = match[2] ?? "";
    const name = match[3] ?? first;
    INCLUDE.lastIndex = at;
    // A `#define` may hold the path of an include, but as well that of any data.
    if (INCLUDE.test(text) || isCpp(name) || (computes ??= COMPUTED_INCLUDE.test(text)))
      named.push({ path: match[1] ?? "", first, name, isAngled: text[NAMED_FILE.lastIndex] === ">" });
  }
  return named;
}
