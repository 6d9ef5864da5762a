import { parseTree, printParseErrorCode, stripComments, type Node, type ParseError } from "jsonc-parser";
import { LimitError } from "../../../core/errors";
import { replacing, type Fix } from "../../../core/edit";
import type { Span } from "../../../core/span";
import type { Pair } from "../model/pairs";

export interface OpsList {
  /** The well-formed ones, in the order written. */
  readonly entries: readonly ListEntry[];
  readonly problems: readonly ListProblem[];
}

export interface ListEntry extends Pair {
  readonly span: Span;
  /** Both with their quotes. */
  readonly opSpan: Span;
  readonly classSpan: Span;
}

interface ListProblem {
  readonly message: string;
  readonly span: Span;
  readonly fixes: readonly Fix[];
}

const MAX_DEPTH = 100;
const EXAMPLE = '["Op", "KernelClass"]';

export function isOpsListFile(file: string): boolean {
  return /\.ops_list$|(?<![a-z])ops_list[^/]*\.(?:json|txt)$/i.test(file);
}

export function readOpsList(file: string, text: string): OpsList {
  const whole = { file, start: 0, end: text.length };
  const only = (message: string, span: Span, fixes: Fix[] = []) => ({
    entries: [],
    problems: [{ message, span, fixes }],
  });
  if (text.trim() === "") {
    return only("The file is empty; a list of no ops is written [].", whole, replacing("Write []", whole, "[]\n"));
  }
  if (text.includes("\0")) return only("The file is UTF-16 or binary; an ops list is UTF-8.", { ...whole, end: 1 });

  checkDepth(text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true });
  const unclosed = errors.length > 0 ? unclosedEntry(file, text) : undefined;
  if (unclosed) return { entries: [], problems: [unclosed] };
  const problems = jsonProblems(file, text, errors);
  // After a fault that has no repair, the tree is a guess.
  const trustedEnd = problems.find(({ fixes }) => fixes.length === 0)?.span.start ?? Infinity;
  if (root?.type !== "array") {
    const message = `An ops list is a JSON list of ${EXAMPLE} pairs.`;
    return root && trustedEnd === Infinity
      ? only(message, { ...spanOf(file, root), end: root.offset + 1 })
      : { entries: [], problems };
  }

  const entries: ListEntry[] = [];
  for (const item of root.children ?? []) {
    if (item.offset + item.length > trustedEnd) break;
    const entry = toEntry(file, item);
    if (entry) entries.push(entry);
    else if (trustedEnd === Infinity) problems.push(shapeProblem(file, item));
  }
  return { entries, problems: problems.sort((a, b) => a.span.start - b.span.start) };
}

function checkDepth(text: string): void {
  let depth = 0;
  for (const [mark] of text.replace(/"[^"\n]*"/g, "").matchAll(/[[\]{}]/g)) {
    depth = "[{".includes(mark) ? depth + 1 : Math.max(0, depth - 1);
    if (depth > MAX_DEPTH) throw new LimitError(`its brackets are nested more than ${MAX_DEPTH} deep`);
  }
}

/** JSON's parser would take all later entries into this one, and complain only at the end of the file. */
function unclosedEntry(file: string, text: string): ListProblem | undefined {
  const match = /(?<=[[,]\s*)\[\s*"[^"\n]*"\s*,\s*"[^"\n]*"(?=\s*,?\s*\[|[\s,]*\n\s*\]\s*$)/.exec(text);
  if (!match) return undefined;
  const span = { file, start: match.index, end: match.index + match[0].length };
  const fixes = replacing("Insert ]", { ...span, start: span.end }, "]");
  return { message: "This entry has no closing bracket.", span, fixes };
}

function toEntry(file: string, item: Node): ListEntry | undefined {
  const [op, kernel, surplus] = item.type === "array" ? (item.children ?? []) : [];
  if (op?.type !== "string" || (kernel?.type !== "string" && kernel?.type !== "null") || surplus) return undefined;
  return {
    op: op.value as string,
    className: (kernel.value as string | null) ?? "",
    span: spanOf(file, item),
    opSpan: spanOf(file, op),
    classSpan: spanOf(file, kernel),
  };
}

function shapeProblem(file: string, item: Node): ListProblem {
  const span = spanOf(file, item);
  const [op, surplus] = item.type === "array" ? (item.children ?? []) : [item];
  // In `["Op", "Class"]` without its outer brackets, the second string is no op.
  const isUnwrappedPair = op === item && item.parent?.children?.length === 2;
  if (op?.type !== "string" || surplus || isUnwrappedPair) {
    return { message: `Each entry of the list must be a pair of strings, ${EXAMPLE}.`, span, fixes: [] };
  }
  return {
    message: `This entry has no kernel class; "" stands for none.`,
    span,
    fixes: replacing('Add "" as the kernel', span, `[${JSON.stringify(op.value)}, ""]`),
  };
}

/** Each fault that has a repair, up to the first that has none: what follows that is mostly its echo. */
function jsonProblems(file: string, text: string, errors: readonly ParseError[]): ListProblem[] {
  const code = errors.length > 0 ? stripComments(text, " ") : text;
  const problems: ListProblem[] = [];
  for (const error of errors) {
    const problem = jsonProblem(file, code, error);
    problems.push(problem);
    if (problem.fixes.length === 0) break;
  }
  return problems;
}

function jsonProblem(file: string, code: string, error: ParseError): ListProblem {
  const span = spanOf(file, error);
  const kind = printParseErrorCode(error.error);
  const token = code.slice(span.start, span.end);
  let previous = span.start - 1;
  while (previous > 0 && /\s/.test(code.charAt(previous))) previous--;
  const before = { file, start: Math.max(previous, 0), end: previous + 1 };

  if (kind === "InvalidCommentToken") {
    return { message: "JSON has no comments.", span, fixes: replacing("Remove the comment", span, "") };
  }
  if (kind === "ValueExpected" && code[previous] === "," && token === "]") {
    const fixes = replacing("Remove the comma", before, "");
    return { message: "JSON allows no comma before a closing bracket.", span: before, fixes };
  }
  if (kind === "CommaExpected" && (token === "[" ? code[previous] === "]" : token.startsWith('"'))) {
    const fixes = replacing("Insert a comma", { ...before, start: before.end }, ",");
    return { message: "A comma is missing before this.", span, fixes };
  }
  if (token === "") return { message: "The list breaks off before its closing bracket.", span: before, fixes: [] };
  return { message: `This is not JSON: ${complaintAbout(token, kind)}.`, span, fixes: [] };
}

function complaintAbout(token: string, kind: string): string {
  if (kind === "UnexpectedEndOfString") return "the string is never closed";
  if (kind === "InvalidCharacter") return "the string holds a tab or another control character";
  if (/^Invalid(?:Escape|Unicode)/.test(kind)) return "the string holds a bad escape";
  if (/^['‘’“”]/.test(token)) return 'a string takes straight double quotes (")';
  if (/^[\s\p{C}]/u.test(token)) {
    return `it holds the invisible character U+${token.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  }
  return `${token.slice(0, 40)} does not belong here`;
}

function spanOf(file: string, { offset, length }: { offset: number; length: number }): Span {
  return { file, start: offset, end: offset + length };
}
