// Which of a finding's fixes are offered. A rule sees only its own op, so what a fix would do to other code is judged here.
import { unique } from "../../../core/collections";
import { lineStart, nextLineStart, type Edit, type Fix } from "../../../core/edit";
import type { Finding } from "../../../core/finding";
import { encloses, type Span } from "../../../core/span";
import { listed } from "../../../core/text/wording";
import { isCpp } from "../../../syntax/cpp/file-names";
import { baseName } from "../../files/paths";
import type { Workspace } from "../../workspace";
import { isImport, isInComment, isInString, lineBefore, mentionsOf } from "./mentions";

const STRING = String.raw`(?:"[^"\n]*"|'[^'\n]*')`;
/** `NAME = ` or `#define NAME `, then nothing but strings and brackets, up to a place inside a string. */
const CONSTANT = new RegExp(
  String.raw`(?:#\s*define\s+(\w+)\s|\b(\w+) *(?:\[\w*\] *|:[^=\n]*)?=)(?:[\s\\,:()[\]{}]|${STRING})*(?:"[^"\n]*|'[^'\n]*)$`,
);
const LONGEST_CONSTANT = 2000;

/** `file` is the one in the editor. A title names each other file that its fix changes. */
export function offeredFixes(workspace: Workspace, finding: Finding, file = finding.span.file): Fix[] {
  return (finding.fixes?.() ?? [])
    .filter((fix) => !symbolsChangedBy(workspace, fix).some((symbol) => hasOtherUser(workspace, symbol, fix, finding)))
    .map((fix) => namingOtherFiles(fix, file));
}

export function namingOtherFiles(fix: Fix, file: string): Fix {
  const others = unique(fix.edits.map(({ span }) => span.file)).filter((each) => each !== file);
  const names = unique(others.map(baseName)).filter((name) => !fix.title.includes(name));
  return names.length === 0 ? fix : { ...fix, title: `${fix.title} (edits ${listed(names)})` };
}

/** A function or constant, with the place in its definition that an edit changes. */
interface ChangedSymbol {
  readonly name: string;
  readonly span: Span;
}

function symbolsChangedBy(workspace: Workspace, { edits, changesFunction }: Fix): ChangedSymbol[] {
  const [first] = edits;
  if (changesFunction !== undefined) return first ? [{ name: changesFunction, span: first.span }] : [];
  return edits.flatMap((edit) => constantAt(workspace, edit) ?? []);
}

function constantAt(workspace: Workspace, { span }: Edit): ChangedSymbol | undefined {
  if (!isCpp(span.file) && !span.file.endsWith(".py")) return undefined;
  if (workspace.factsIn(span.file).some(({ fact }) => encloses(fact.span, span) && fact.span.start < span.start - 1))
    return undefined;
  const from = Math.max(0, span.start - LONGEST_CONSTANT);
  const match = CONSTANT.exec(workspace.registry.text(span.file)?.slice(from, span.start) ?? "");
  const name = match?.[1] ?? match?.[2];
  return match && name !== undefined ? { name, span: { ...span, start: from + match.index } } : undefined;
}

/** Whether anything names the symbol but its definition, imports, and the registrations of the finding's own op. */
function hasOtherUser(workspace: Workspace, symbol: ChangedSymbol, fix: Fix, finding: Finding): boolean {
  const home = symbol.span.file;
  const module = baseName(home.replace(/(\/__init__)?\.py$/, ""));
  const files = workspace.sources().filter((file) => (isCpp(home) ? isCpp(file) : file.endsWith(".py")));
  const changed = [symbol.span, ...fix.edits.map(({ span }) => span)];
  return mentionsOf(workspace, [symbol.name], files).some(({ span, text }) => {
    const before = lineBefore(text, span.start);
    const line = { file: span.file, start: lineStart(text, span.start), end: nextLineStart(text, span.start) };
    if (isInComment(span.file, before) || isInString(before)) return false;
    if (isCpp(home) ? /(\.|->)$/.test(before) : !mayBeFrom(module, span.file === home, text, before)) return false;
    if (changed.some((each) => each.file === span.file && each.start < line.end && line.start <= each.end))
      return false;
    // A registration that PyTorch refuses is a fact too, though of no op's table.
    const around = workspace
      .factsIn(span.file)
      .flatMap(({ fact }) => ("op" in fact && encloses(fact.span, span) ? [fact.op] : []));
    return around.length === 0 || around.some((op) => op !== finding.op);
  });
}

/** Whether a name in a Python file may be a use of that module's own. */
function mayBeFrom(module: string, isOwnFile: boolean, text: string, before: string): boolean {
  if (isImport(before) || /\b(def|ops\.\w+\.)\s*$/.test(before)) return false;
  return isOwnFile ? !before.endsWith(".") : text.includes(module);
}
