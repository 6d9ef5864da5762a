// What the text of one build file says about source files. Nothing is evaluated, so whatever could name a file counts as doing so.
import type { Span } from "../../core/span";
import { isSource } from "../../syntax/cpp/file-names";
import { baseName, folderOf, isWithin } from "../files/paths";

/** Those whose paths are relative to their own folder. */
const LISTS =
  /^(CMakeLists\.txt|BUILD(\.bazel|\.gn)?|BUCK|TARGETS|setup\.py|[Mm]akefile(\.\w+)?|meson\.build|build\.toml)$/;
/** Those that another build file may include, or that a script reads. */
const HELPERS = /\.(cmake|bzl|mk|gni|sh|ninja)$|^pyproject\.toml$|(src|source)s?\w*\.(txt|json|list)$/i;

/** A path, with the wildcards and placeholders of any of these languages. */
const WORD = /(?:[\w./+*?%-]|\$?\{[\w.,]*\}|\$\(\w+\)|(?<=\.c?)\[\w+\])+/g;
const HOLE = /\$?\{[\w.,]*\}|\$\(\w+\)|%s?|\*+|\?|\[\w+\]/;
const LEADS_OUT = /\.\.\/|^\$[{(](?!CMAKE_CURRENT_)\w+[})]\//;
const LISTS_FOLDERS = /aux_source_directory|\b(listdir|scandir|iterdir|walk)\(/i;

export const isList = (file: string): boolean => LISTS.test(baseName(file));
export const isBuildFile = (file: string): boolean => isList(file) || HELPERS.test(baseName(file));

/** A source file that a build file names in full. */
export interface BuildEntry {
  readonly path: string;
  readonly span: Span;
}

export class BuildFile {
  /** With its comments blanked, so that offsets hold. */
  readonly text: string;
  private patterns: readonly string[] | undefined;
  private names: ReadonlySet<string> | undefined;

  constructor(
    readonly path: string,
    text: string,
  ) {
    this.text = text.replace(/"[^"\n]*"|#.*/g, (found) => (found.startsWith("#") ? " ".repeat(found.length) : found));
  }

  /** In any folder. Bazel's rules and Make also take a name without its ending. */
  mentions(source: string): boolean {
    const name = baseName(source);
    const stem = name.replace(/\.[^.]*$/, "");
    const names = (this.names ??= new Set(this.text.split(/[^\w.+-]+/)));
    if (names.has(name) || names.has(`${stem}.o`) || (name.endsWith(".hip") && names.has(`${stem}.cu`))) return true;
    return names.has(stem) && !/(CMakeLists\.txt|\.py|\.toml)$/.test(this.path);
  }

  entries(): BuildEntry[] {
    return [...this.text.matchAll(WORD)].flatMap(({ 0: path, index: start }) => {
      const isWhole = isSource(path) && /^\w/.test(baseName(path)) && !HOLE.test(baseName(path));
      return isWhole ? [{ path, span: { file: this.path, start, end: start + path.length } }] : [];
    });
  }

  /** By a wildcard, a computed name, a prefix or a folder's listing. */
  mayFind(source: string): boolean {
    // A list in another folder searches that folder, unless a path leads out of it.
    const isNear = !isList(this.path) || isWithin(source, folderOf(this.path));
    const name = baseName(source);
    const prefixes = Array.from(this.text.matchAll(/\bprefix\s*=\s*"([^"]+)"/g), ([, prefix = ""]) => baseName(prefix));
    if (isNear && (LISTS_FOLDERS.test(this.text) || prefixes.some((prefix) => name.startsWith(prefix)))) return true;
    const takesAnyEnding = !/\.(sh|toml)$/.test(this.path);
    return (this.patterns ??= patternsIn(this.text)).some(
      (pattern) => (isNear || LEADS_OUT.test(pattern)) && mayMatch(pattern, source, takesAnyEnding),
    );
  }
}

/** The paths whose last part has a hole. The tail in `name + "_op.cc"` or `endswith(".cpp")` gets one. */
function patternsIn(text: string): string[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const isTail = word.startsWith(".") || /\+\s*["']$/.test(text.slice(Math.max(0, index - 9), index));
    if (isTail && /^[^/]*\.\w+$/.test(word)) return [`*${word}`];
    return HOLE.test(baseName(word)) ? [word] : [];
  });
}

/** Stars and placeholders are written for much else, so a pattern must spell an ending, or have a star and a word. */
function mayMatch(pattern: string, source: string, takesAnyEnding: boolean): boolean {
  const parts = baseName(pattern).split(HOLE);
  // A search may be recursive, so a folder that is written out need only be on the way.
  const folder = pattern
    .split("/")
    .slice(0, -1)
    .findLast((part) => /\w/.test(part) && !HOLE.test(part));
  const hasEnding = /\*\.[{[]/.test(pattern) || parts.some((part) => /\.[a-z]/.test(part));
  const isSearch = takesAnyEnding && pattern.endsWith("*") && (folder !== undefined || /\w/.test(parts.join("")));
  if (!(hasEnding || isSearch) || (folder !== undefined && !source.includes(`/${folder}/`))) return false;
  return new RegExp(`^${parts.map((part) => part.replace(/\W/g, "\\$&")).join(".*")}$`).test(baseName(source));
}
