// The places that have an op's name, and that the index does not tie to the op.
import type { Edit } from "../../../core/edit";
import { spanKey, type Span } from "../../../core/span";
import { isCpp } from "../../../syntax/cpp/file-names";
import type { Workspace } from "../../workspace";
import { isImport, isInComment, isInString, lineBefore, mentionsOf, type Mention } from "./mentions";
import type { Renaming } from "./rename";

export interface FurtherEdits {
  /** Registrations in branches that no configuration takes, such as another platform's. */
  readonly sure: readonly Edit[];
  /** For the user to confirm: comments, strings, documents, attributes of objects that are not known. */
  readonly doubtful: readonly Edit[];
}

export function furtherEdits(workspace: Workspace, { op, base }: Renaming, name: string): FurtherEdits {
  const { naming } = op.family;
  const spellings = new Map([[base, name]]);
  if (naming?.calledAs) spellings.set(naming.calledAs(base), naming.calledAs(name));
  const [sure, doubtful]: [Edit[], Edit[]] = [[], []];
  for (const mention of mentionsOf(workspace, [...spellings.keys()], workspace.everyFile())) {
    const { span, text } = mention;
    const written = text.slice(span.start, span.end);
    if (!mayNameOp(mention) || namesAnotherOp(workspace, span, op.family.uses?.keyOf(op.name) ?? op.name)) continue;
    const isSure =
      isCpp(span.file) &&
      written === base &&
      !isInComment(span.file, lineBefore(text, span.start)) &&
      !isInLongText(span.file, text.slice(0, span.start)) &&
      naming?.isRegisteredAfter(op.name, text.slice(0, span.start), text.charAt(span.end));
    (isSure ? sure : doubtful).push({ span, text: spellings.get(written) ?? name });
  }
  return { sure, doubtful };
}

/** In code, a bare name is a function or a variable, and the op's rename leaves those. */
function mayNameOp({ span: { file, start }, text }: Mention): boolean {
  const before = lineBefore(text, start);
  if (isInLongText(file, text.slice(0, start))) return true;
  if (isCpp(file)) return isInString(before) ? !/^\s*#\s*include/.test(before) : isInComment(file, before);
  if (!/\.pyi?$/.test(file)) return !text.includes("\0");
  return /(\.|::)$/.test(before) || isInString(before) || isInComment(file, before) || isImport(before);
}

/** A block comment or a docstring, which may have begun on an earlier line. */
function isInLongText(file: string, before: string): boolean {
  if (isCpp(file)) return before.lastIndexOf("/*") > before.lastIndexOf("*/");
  return /\.pyi?$/.test(file) && before.split(/"""|'''/).length % 2 === 0;
}

function namesAnotherOp(workspace: Workspace, span: Span, ownKey: string): boolean {
  return workspace.factsIn(span.file).some(({ fact, key }) => {
    const { nameSpan } = fact as { nameSpan?: Span };
    const isUseOrRegistration = nameSpan && spanKey(nameSpan) === spanKey(span) && !("parameters" in fact);
    return isUseOrRegistration && key.includes("::") && !key.startsWith(ownKey);
  });
}
