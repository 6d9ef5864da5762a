// Where a name stands in the files, by their text alone. An edit asks this to learn what it could not prove.
import { lineStart } from "../../../core/edit";
import type { Span } from "../../../core/span";
import { isCpp } from "../../../syntax/cpp/file-names";
import type { Workspace } from "../../workspace";

export interface Mention {
  readonly span: Span;
  /** Of the whole file. */
  readonly text: string;
}

/** Each place where one of the names is a whole word. */
export function mentionsOf(workspace: Workspace, names: readonly string[], files: readonly string[]): Mention[] {
  const pattern = new RegExp(String.raw`\b(?:${names.map((name) => name.replace(/\W/g, "\\$&")).join("|")})\b`, "g");
  return files.flatMap((file) => {
    const text = workspace.registry.text(file) ?? "";
    return Array.from(text.matchAll(pattern), ({ 0: name, index }) => ({
      span: { file, start: index, end: index + name.length },
      text,
    }));
  });
}

export function lineBefore(text: string, offset: number): string {
  return text.slice(lineStart(text, offset), offset);
}

export function isInString(before: string): boolean {
  return /["']/.test(outsideStrings(before));
}

export function isInComment(file: string, before: string): boolean {
  return (isCpp(file) ? /\/\/|^\s*\/?\* / : /#/).test(outsideStrings(before));
}

export function isImport(before: string): boolean {
  return /^\s*(from \S+ )?import\b/.test(before);
}

function outsideStrings(line: string): string {
  return line.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g, "");
}
