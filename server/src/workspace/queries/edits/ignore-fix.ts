import { indentationAt, insertAt, lineStart, nextLineStart, type Edit, type Fix } from "../../../core/edit";
import { encloses, type Span } from "../../../core/span";
import { isOpsListFile } from "../../../frameworks/selective/read/ops-list";
import { isCpp } from "../../../syntax/cpp/file-names";
import type { Workspace } from "../../workspace";

/** Silences a code at one place with a comment, which cannot stand in an ops list or a string of several lines. */
export function ignoreFix(workspace: Workspace, code: string, span: Span): Fix[] {
  const text = workspace.registry.text(span.file);
  if (!text || isOpsListFile(span.file) || startsInsideString(workspace, text, span)) return [];
  const edit = commenting(text, span, `oplens-ignore ${code}`);
  return edit ? [{ title: `Ignore ${code} here`, edits: [edit] }] : [];
}

function commenting(text: string, { file, start }: Span, words: string): Edit | undefined {
  const mark = isCpp(file) ? "//" : "#";
  const line = lineStart(text, start);
  const isContinued = /\\\r?\n$/.test(text.slice(Math.max(0, line - 3), line));
  if (!isContinued) return insertAt(file, line, `${indentationAt(text, line)}${mark} ${words}\n`);
  // A line of its own would cut a macro or a statement short.
  if (mark === "//") return insertAt(file, line + indentationAt(text, line).length, `/* ${words} */ `);
  const content = text.slice(line, nextLineStart(text, line)).trimEnd();
  return content.endsWith("\\") ? undefined : insertAt(file, line + content.length, `  ${mark} ${words}`);
}

function startsInsideString(workspace: Workspace, text: string, span: Span): boolean {
  const line = lineStart(text, span.start);
  return workspace.factsIn(span.file).some(({ fact }) => {
    if (fact.span.start >= line || !encloses(fact.span, span)) return false;
    const unclosed = text.slice(fact.span.start, line).replace(/("""|''').*?\1|R"(\w*)\(.*?\)\2"/gs, "");
    return /"""|'''|R"\w*\(|:\s+[|>][-+]?\s*\n/.test(unclosed);
  });
}
