import type { CancellationToken } from "vscode-languageserver";
import type { Registry } from "../../core/registry";
import { changesAsReport } from "../../render/changes";
import { diffBetween } from "../../workspace/changes/compare";
import { optionsAt } from "../../workspace/changes/read-revision";
import { findRevision } from "../../workspace/changes/revision";
import { readWorkspace } from "../../workspace/open";
import type { Workspace } from "../../workspace/workspace";
import { unlessCancelled } from "../answer";
import type { Folder } from "../folder";
import type { Requests } from "../protocol";
import type { Session } from "../session";

type Request = Requests["oplens/changes"];

/** A page asks again after each edit. A revision's index is as large as the folder's, so it is not kept for long. */
const KEPT_MS = 5 * 60_000;

interface KeptRevision {
  readonly commit: string;
  readonly registry: Promise<Registry>;
  readonly expiry: NodeJS.Timeout;
}

const kept = new WeakMap<Workspace, KeptRevision>();

export async function changes(
  session: Session,
  { uri, revision, commit }: Request["params"],
  token: CancellationToken,
): Promise<Request["result"]> {
  const folders = await session.settledFolders(uri, token);
  const folder = folders.find((each) => each.hasRegistrations()) ?? folders[0];
  const known = kept.get(folder.workspace);
  const past = known && known.commit === commit ? known : readPast(folder, commit ?? revision);
  past.expiry.refresh();
  const before = await unlessCancelled(past.registry, token);
  await unlessCancelled(folder.settled(), token);
  const { frameworks, registry: after } = folder.workspace;
  const range = past.commit.startsWith(revision) ? revision : `${revision} (${past.commit.slice(0, 8)})`;
  const diff = diffBetween(frameworks, { before, after }, `since ${range}`);
  const convert = folder.converter();
  const report = changesAsReport(diff, convert.positions);
  return {
    page: convert.page(report.title, [report]),
    commit: past.commit,
    uri: session.uriOf(folder.path),
  };
}

/** In an index of its own: taken as edits to the folder's, the revision would show in every hover and diagnostic meanwhile. */
function readPast(folder: Folder, name: string): KeptRevision {
  const { workspace } = folder;
  const options = folder.options();
  const revision = findRevision(name, options);
  const read = readWorkspace(optionsAt(revision, options, workspace.settingsFiles));
  clearTimeout(kept.get(workspace)?.expiry);
  const past = {
    commit: revision.commit,
    registry: read.then(({ registry }) => registry),
    expiry: setTimeout(() => kept.delete(workspace), KEPT_MS).unref(),
  };
  kept.set(workspace, past);
  return past;
}
