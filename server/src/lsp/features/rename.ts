import type { CancellationToken, PrepareRenameParams, RenameParams, WorkspaceEdit } from "vscode-languageserver";
import { renameEdits, renamingOf } from "../../workspace/queries/rename";
import type { Session } from "../session";
import { nameUnderCursor } from "./navigation";

export async function prepareRename(session: Session, params: PrepareRenameParams, token: CancellationToken) {
  const found = await nameUnderCursor(session, params, token);
  if (!found) return null;
  const convert = found.folder.converter();
  const { base, span } = renamingOf(found.folder.workspace, found.target, convert.where);
  return { range: convert.positions.range(span), placeholder: base };
}

export async function rename(
  session: Session,
  params: RenameParams,
  token: CancellationToken,
): Promise<WorkspaceEdit | null> {
  const found = await nameUnderCursor(session, params, token);
  if (!found) return null;
  const { workspace } = found.folder;
  const convert = found.folder.converter();
  const renaming = renamingOf(workspace, found.target, convert.where);
  return convert.workspaceEdit(renameEdits(workspace, renaming, params.newName, convert.where));
}
