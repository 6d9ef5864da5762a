import type { CancellationToken } from "vscode-languageserver";
import { uniqueBy } from "../../core/collections";
import type { Finding } from "../../core/finding";
import { releasesAsText } from "../../render/findings-text";
import { BUNDLED_RELEASES } from "../../workspace/catalogs/releases";
import { baseName } from "../../workspace/files/paths";
import { listOps } from "../../workspace/queries/ops";
import { outline } from "../../workspace/queries/outline";
import type { Folder } from "../folder";
import { countUnread } from "../../workspace/queries/unread";
import type { OutlineNode, Status, UnreadItem, Within } from "../protocol";
import type { Session } from "../session";

const NO_FOLDER: Status = {
  active: false,
  indexing: false,
  configurations: [],
  catalog: "bundled",
  releases: [],
  judgedBy: "",
  bundledReleases: BUNDLED_RELEASES.toReversed(),
  ops: 0,
  unread: 0,
};

/** A node's id is its folder's path and its trail there, as JSON. */
export async function outlineNodes(
  session: Session,
  { parent }: { parent?: string },
  token: CancellationToken,
): Promise<OutlineNode[]> {
  const folders = await session.settledFolders(undefined, token);
  if (parent !== undefined) {
    const [path, ...trail] = JSON.parse(parent) as string[];
    return folders.flatMap((folder) => (folder.path === path ? childrenOf(session, folder, trail) : []));
  }
  const tops = folders
    .map((folder) => ({ folder, children: childrenOf(session, folder, []) }))
    .filter(({ children }) => children.length > 0);
  if (tops.length < 2) return tops[0]?.children ?? [];
  return tops.map(({ folder }) => ({
    id: JSON.stringify([folder.path]),
    kind: "folder",
    label: baseName(folder.path),
    hasChildren: true,
    ...marks(folder.findings),
  }));
}

/** Never waits, so that the status bar can say that indexing is under way. */
export async function status(session: Session, { uri }: Within): Promise<Status> {
  const folders = [(await session.folderAtUri(uri)) ?? [], await session.allFolders()].flat();
  const folder = folders.find((each) => each.hasRegistrations() || session.problemOf(each)) ?? folders[0];
  if (!folder) return NO_FOLDER;
  const { workspace } = folder;
  const { configuration } = folder.settings;
  const releases = workspace.releases();
  return {
    active: session.isActive(),
    indexing: folder.isFirstIndex,
    folder: session.uriOf(folder.path),
    configuration: workspace.registry.configurations.includes(configuration) ? configuration : undefined,
    configurations: workspace.configurations,
    catalog: workspace.catalog,
    releases: releases.map(({ name }) => name),
    judgedBy: releasesAsText(releases),
    bundledReleases: NO_FOLDER.bundledReleases,
    ops: listOps(workspace).length,
    unread: countUnread(workspace.unread()),
    problem: session.problemOf(folder),
  };
}

export async function unread(session: Session, { uri }: Within, token: CancellationToken): Promise<UnreadItem[]> {
  const items = (await session.settledFolders(uri, token)).flatMap((folder) => {
    const { location } = folder.converter();
    return folder.workspace.unread().map(({ span, reason }) => ({ location: location(span), reason }));
  });
  return uniqueBy(items, (item) => JSON.stringify(item));
}

function childrenOf(session: Session, folder: Folder, trail: readonly string[]): OutlineNode[] {
  const { location } = folder.converter();
  return outline(folder.workspace, trail, folder.findings).map(({ kind, label, description, span, op, ...item }) => ({
    id: JSON.stringify([folder.path, ...item.trail]),
    kind,
    framework: item.trail[0],
    label,
    description,
    hasChildren: kind === "framework" || kind === "namespace" || kind === "op",
    location: span && location(span),
    op: op === undefined ? undefined : { op, uri: session.uriOf(folder.path) },
    ...marks(item.findings),
  }));
}

function marks(findings: readonly Finding[]): Pick<OutlineNode, "errors" | "warnings"> {
  const count = (severity: Finding["severity"]) => findings.filter((finding) => finding.severity === severity).length;
  return { errors: count("error"), warnings: count("warning") };
}
