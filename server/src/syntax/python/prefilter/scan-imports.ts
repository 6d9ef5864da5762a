import { parseImports, type Import } from "../parse/imports";

const GAP = String.raw`(?:[ \t\f]|\\\r?\n)*`;
const FROM = String.raw`(?<=(\bfrom${GAP}[\w.\u0080-\uffff]+${GAP})|^|[^\w.])`;
const NAMES = String.raw`${GAP}\((?:#.*(?!.)|[^)#]){0,100000}\)|(?:\\\r?\n|[^\n;#]){0,100000}`;
const IMPORT = new RegExp(String.raw`${FROM}import\b(?:${NAMES})`, "y");

/** All imports of a text, given where it has the word `import`, and some more: what looks like one in a string or a comment counts too. */
export function scanImports(text: string, importOffsets: readonly number[]): Import[] {
  const imports: Import[] = [];
  for (const at of importOffsets) {
    IMPORT.lastIndex = at;
    const match = IMPORT.exec(text);
    if (match) for (const each of parseImports((match[1] ?? "") + match[0])) imports.push(each);
  }
  return imports;
}
