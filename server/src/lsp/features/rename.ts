import {
  MessageType,
  ShowMessageNotification,
  type CancellationToken,
  type PrepareRenameParams,
  type RenameParams,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { unique, uniqueBy } from "../../core/collections";
import type { Edit } from "../../core/edit";
import { spanKey } from "../../core/span";
import { renameEdits, renamingOf } from "../../workspace/queries/edits/rename";
import { furtherEdits } from "../../workspace/queries/edits/rename-mentions";
import { withoutLinks } from "../answer";
import type { Session } from "../session";
import { nameUnderCursor } from "./navigation";

const MOST_PLACES_NAMED = 10;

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
  const folders = await session.settledFolders(undefined, token);
  // A folder around the file's own has more of the op's calls.
  const [folder = found.folder] = folders
    .filter((each) => each.holds(found.folder.path) && each.workspace.claims(found.target.nameSpan?.file ?? ""))
    .sort((a, b) => a.path.length - b.path.length);
  const convert = folder.converter();
  const renaming = renamingOf(folder.workspace, found.target, convert.where);
  const proved = renameEdits(folder.workspace, renaming, params.newName, convert.where);
  if (proved.length === 0) return convert.workspaceEdit([]);

  const further = folders.map((each) => furtherEdits(each.workspace, renaming, params.newName.trim()));
  const placeOf = ({ span }: Edit) => spanKey(span);
  const sure = uniqueBy([...proved, ...(further[folders.indexOf(folder)]?.sure ?? [])], placeOf);
  const others = further.flatMap((each) => [...each.sure, ...each.doubtful]);
  const doubtful = uniqueBy([...sure, ...others], placeOf).slice(sure.length);
  const asked = convert.canConfirm ? doubtful.filter(({ span }) => convert.canEdit(span.file)) : [];
  const edit = convert.workspaceEdit(sure, asked);
  const left = doubtful.filter((each) => !asked.includes(each));
  if (left.length > 0) tellOf(session, renaming.base, unique(left.map(({ span }) => convert.where(span))));
  return edit;
}

function tellOf({ connection }: Session, name: string, places: readonly string[]): void {
  const more = places.length - MOST_PLACES_NAMED;
  const named = places.slice(0, MOST_PLACES_NAMED).join(", ") + (more > 0 ? `, and ${more} more in the log` : "");
  if (more > 0) connection.console.info(`Still named ${name}: ${places.join(", ")}`);
  const message = withoutLinks(`These still have the name ${name}, and may not be this op: ${named}.`);
  void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
}
