/** A directive up to the end of the path in it. A `#define` may hold one too. */
const NAMED_FILE = /#[^"<\n#]*["<]([^">\n#]*\w)(?![^">\n#])/y;

export interface NamedFile {
  /** With forward slashes. */
  readonly path: string;
  /** Its last part. */
  readonly name: string;
  readonly isAngled: boolean;
}

/** The files that a text may include, and some more. This costs a small part of finding its directives. */
export function filesNamedIn(text: string): NamedFile[] {
  const named: NamedFile[] = [];
  for (let at = text.indexOf("#"); at >= 0; at = text.indexOf("#", at + 1)) {
    NAMED_FILE.lastIndex = at;
    const written = NAMED_FILE.exec(text)?.[1];
    if (written === undefined) continue;
    const path = written.includes("\\") ? written.replaceAll("\\", "/") : written;
    named.push({ path, name: path.slice(path.lastIndexOf("/") + 1), isAngled: text[NAMED_FILE.lastIndex] === ">" });
  }
  return named;
}
