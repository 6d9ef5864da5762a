import {
  CodeActionKind,
  type CancellationToken,
  type CodeAction,
  type CodeActionParams,
  type Command,
} from "vscode-languageserver";
import { uniqueBy } from "../../core/collections";
import type { Fix } from "../../core/edit";
import { UserError } from "../../core/errors";
import { encloses, type Span } from "../../core/span";
import { definitionsIn } from "../../workspace/queries/annotations";
import { namingOtherFiles, offeredFixes } from "../../workspace/queries/edits/fixes";
import { generatorsFor } from "../../workspace/queries/edits/generators";
import { ignoreFix } from "../../workspace/queries/edits/ignore-fix";
import { logFault } from "../answer";
import type { Converter } from "../convert";
import { diagnosticOf, SOURCE, underlines, type Underline } from "../diagnostics";
import { documentOf } from "../document";
import type { Folder } from "../folder";
import type { ClientCommand, OpReference } from "../protocol";
import type { Session } from "../session";
import { SERVER_COMMANDS, type GenerateArgument } from "./commands";

export const CODE_ACTION_KINDS = [CodeActionKind.QuickFix, CodeActionKind.Refactor, CodeActionKind.RefactorRewrite];

/** A selection may take in a whole file of findings, and a menu can show only so many. */
const MOST_FINDINGS = 50;
const GENERATING = [
  { command: "addKernel", verb: "Add Kernel" },
  { command: "addFake", verb: "Add Fake" },
  { command: "addAutograd", verb: "Add Autograd" },
] as const;

export async function codeActions(
  session: Session,
  params: CodeActionParams,
  token: CancellationToken,
): Promise<(CodeAction | Command)[]> {
  const document = await documentOf(session, params.textDocument, token);
  if (!document) return [];
  const { folder, file } = document;
  const { only, diagnostics } = params.context;
  // Editors ask at each move of the cursor and on saving, which a first index must not hold up.
  if (folder.isFirstIndex && !diagnostics.some(({ source }) => source === SOURCE)) return [];
  await document.wholeIndex();

  const range = document.spanOf(params.range);
  const convert = folder.converter();
  const { frameworks, registry } = folder.workspace;
  const here = underlines(folder.findings).filter(({ span }) => touches(span, range));
  const makers: (readonly [CodeActionKind, () => CodeAction[]])[] = [
    ...here
      .slice(0, MOST_FINDINGS)
      .map((each) => [CodeActionKind.QuickFix, () => quickFixes(folder, each, convert)] as const),
    [CodeActionKind.Refactor, () => generating(session, folder, range)],
    ...frameworks.map(
      (framework) =>
        [
          CodeActionKind.RefactorRewrite,
          () =>
            (framework.actions?.(file, registry) ?? []).map((fix) => actionOf(namingOtherFiles(fix, file), convert)),
        ] as const,
    ),
  ];
  const actions = makers
    .filter(([kind]) => !only || only.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)))
    .flatMap(([kind, make]) => {
      try {
        return make().map((action) => ({ ...action, kind }));
      } catch (error) {
        logFault(session.connection, error);
        return [];
      }
    });
  return asDeclared(
    session,
    uniqueBy(actions, ({ title, edit, command }) => JSON.stringify([title, edit, command])),
  );
}

/** A client that knows no code action literals gets commands, and the server then sends it the edit. */
function asDeclared({ capabilities }: Session, actions: CodeAction[]): (CodeAction | Command)[] {
  const support = capabilities.textDocument?.codeAction;
  const shown = actions.filter(({ disabled }) => !disabled || support?.disabledSupport);
  if (support?.codeActionLiteralSupport) return shown;
  return shown.flatMap(({ title, edit, command }): Command | [] => {
    if (!edit) return command ?? [];
    return capabilities.workspace?.applyEdit ? { title, command: SERVER_COMMANDS.applyEdit, arguments: [edit] } : [];
  });
}

function quickFixes(folder: Folder, underline: Underline, convert: Converter): CodeAction[] {
  const { finding, span } = underline;
  // A conflict is underlined twice. At its second place, a fix that goes there must go to the first instead.
  const fromHere = (fix: Fix): Fix =>
    span !== finding.span && fix.goTo && encloses(fix.goTo, span) && fix.edits.length === 0
      ? { title: "Go to the other registration", edits: [], goTo: finding.span }
      : fix;
  const fixes = [
    ...offeredFixes(folder.workspace, finding, span.file).map(fromHere),
    ...ignoreFix(folder.workspace, finding.code, span),
  ];
  const diagnostics = [diagnosticOf(underline, convert)];
  return fixes.map((fix) => ({ ...actionOf(fix, convert), diagnostics }));
}

function actionOf({ title, edits, goTo }: Fix, convert: Converter): CodeAction {
  try {
    return {
      title,
      edit: edits.length > 0 ? convert.workspaceEdit(edits) : undefined,
      command: goTo && { title, command: SERVER_COMMANDS.goTo, arguments: [convert.location(goTo)] },
    };
  } catch (error) {
    if (error instanceof UserError) return { title, disabled: { reason: error.message } };
    throw error;
  }
}

function generating(session: Session, { workspace }: Folder, range: Span): CodeAction[] {
  const [op, another] = definitionsIn(workspace, range.file, (span) => touches(span, range)).flatMap(({ ops }) => ops);
  if (!op || another) return [];
  const reference = { uri: session.uriOf(range.file), op: op.name } satisfies OpReference;
  const running = (title: string, command: string, argument: object) => ({
    title,
    command: { title, command, arguments: [argument] },
  });
  return GENERATING.flatMap(({ command, verb }) => {
    const generators = generatorsFor(workspace, command, { file: range.file, op: op.name });
    if (generators.length === 0) return [];
    if (session.hasClientCommands)
      return [running(`${verb} for ${op.name}…`, `oplens.${command}` satisfies ClientCommand, reference)];
    if (!session.capabilities.workspace?.applyEdit) return [];
    return generators.map(({ id, title }) =>
      running(`${verb} for ${op.name}: ${title}`, SERVER_COMMANDS.generate, {
        ...reference,
        id,
      } satisfies GenerateArgument),
    );
  });
}

function touches(a: Span, b: Span): boolean {
  return a.file === b.file && a.start <= b.end && b.start <= a.end;
}
