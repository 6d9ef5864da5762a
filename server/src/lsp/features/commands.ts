// What lenses and actions run in an editor that has no OpLens extension of its own.
import path from "node:path";
import {
  MessageType,
  ShowMessageNotification,
  type CancellationToken,
  type ExecuteCommandParams,
  type Location,
} from "vscode-languageserver";
import { UserError } from "../../core/errors";
import { reportsAsText } from "../../render/report-text";
import { disk, temporaryFolder } from "../../workspace/files/disk";
import { generatorWithId } from "../../workspace/queries/edits/generators";
import { tablesOf } from "../../workspace/queries/reports";
import type { GenerateParams, OpReference } from "../protocol";
import type { Session } from "../session";
import { requireFile, uriOf } from "../uris";
import { followUp, generate } from "./generation";

export const SERVER_COMMANDS = {
  goTo: "oplens.server.goTo",
  showTable: "oplens.server.showTable",
  generate: "oplens.server.generate",
  applyEdit: "oplens.server.applyEdit",
} as const;

export type GenerateArgument = Omit<GenerateParams, "answer">;

let tablesFolder: string | undefined;

export async function executeCommand(
  session: Session,
  params: ExecuteCommandParams,
  token: CancellationToken,
): Promise<null> {
  const argument: unknown = params.arguments?.[0];
  if (!argument) throw new UserError(`${params.command} needs an argument.`);
  if (params.command === SERVER_COMMANDS.goTo) await goTo(session, argument as Location);
  else if (params.command === SERVER_COMMANDS.showTable) await showTable(session, argument as OpReference, token);
  else if (params.command === SERVER_COMMANDS.generate)
    await askAndGenerate(session, argument as GenerateArgument, token);
  else if (params.command === SERVER_COMMANDS.applyEdit) await session.connection.workspace.applyEdit(argument);
  else throw new UserError(`There is no command ${params.command}.`);
  return null;
}

async function goTo(session: Session, { uri, range }: Location): Promise<void> {
  if (!canShowDocuments(session)) return say(session, `See ${requireFile(uri)}:${range.start.line + 1}`);
  await session.connection.window.showDocument({
    uri,
    takeFocus: true,
    selection: { start: range.start, end: range.start },
  });
}

async function showTable(session: Session, { uri, op }: OpReference, token: CancellationToken): Promise<void> {
  const [folder] = await session.settledFolders(uri, token);
  const text = reportsAsText(tablesOf(folder.workspace, op), folder.converter().positions);
  if (!canShowDocuments(session)) return say(session, text);
  const file = path.join((tablesFolder ??= makeTablesFolder()), `${op.replace(/\W+/g, "-")}.txt`);
  await disk.write(file, text);
  await session.connection.window.showDocument({ uri: uriOf(file), takeFocus: true });
}

async function askAndGenerate(session: Session, argument: GenerateArgument, token: CancellationToken): Promise<void> {
  const [{ workspace }] = await session.settledFolders(argument.uri, token);
  const request = { file: requireFile(argument.uri), op: argument.op };
  const question = generatorWithId(workspace, argument.id).question?.(request, workspace.registry);
  // The protocol cannot ask for typed text, so the example stands in for it.
  const choices = (question?.choices ?? [question?.example ?? ""]).map((title) => ({ title }));
  const answer = question
    ? (await session.connection.window.showInformationMessage(question.prompt, ...choices))?.title
    : "";
  if (answer === undefined) return;
  // Nor can it have several choices ticked, so such a follow-up is left to its default.
  const next = await followUp(session, { ...argument, answer }, token);
  const options = next?.takesSeveral ? undefined : next?.choices?.map((title) => ({ title }));
  const choice = next && options && (await session.connection.window.showInformationMessage(next.prompt, ...options));
  if (options && !choice) return;
  const { edit, reveal } = await generate(
    session,
    { ...argument, answer, picked: choice ? [choice.title] : undefined },
    token,
  );
  const { applied } = await session.connection.workspace.applyEdit(edit);
  if (applied && reveal && canShowDocuments(session)) await goTo(session, reveal);
}

function canShowDocuments(session: Session): boolean {
  return session.capabilities.window?.showDocument?.support === true;
}

function say(session: Session, message: string): Promise<void> {
  return session.connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Info, message });
}

function makeTablesFolder(): string {
  const folder = temporaryFolder("oplens-tables-");
  process.on("exit", folder.remove);
  return folder.path;
}
