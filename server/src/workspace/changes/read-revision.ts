// The plain way to read a revision: as a workspace of its own. `Workspace.rewind` is the shortcut.
import { isSameData } from "../../core/collections";
import { FRAMEWORKS } from "../../frameworks";
import { CODES } from "../findings/codes";
import { disk } from "../files/disk";
import { canonicalPath } from "../files/paths";
import { loadSettings, type Settings } from "../settings/settings";
import type { WorkspaceOptions } from "../workspace";
import type { Revision } from "./revision";
import { RevisionFiles } from "./revision-files";

type RevisionOptions = WorkspaceOptions & { readonly fileSystem: RevisionFiles };

/**
 * Today's `options`, made to read the revision. It is read with its own settings; where it has none, or broken ones, with
 * today's. `settingsFiles` are those of the working tree.
 */
export function optionsAt(
  revision: Revision,
  options: WorkspaceOptions,
  settingsFiles: readonly string[],
): RevisionOptions {
  const settings = new Set(settingsFiles.map((file) => disk.realPath(file)));
  const keeping = (staysAsItIs: (file: string) => boolean) => {
    const edits = new Map([...revision.edits].filter(([file]) => !(settings.has(file) && staysAsItIs(file))));
    const fileSystem = new RevisionFiles({ ...revision, edits });
    const paths = options.paths.filter((path) => fileSystem.stat(canonicalPath(path, options.root)));
    return { ...options, fileSystem, paths, revision: undefined };
  };
  const own = keeping((file) => revision.edits.get(file) === null);
  return loadSettings(own, CODES).problems.length === 0 ? own : keeping(() => true);
}

/** Whether the revision differs in what no edit can change: the settings, the given paths, or whose source tree this is. */
export function changesMoreThanSources(past: RevisionOptions, today: Settings): boolean {
  const { edits } = past.fileSystem.revision;
  const then = loadSettings(past, CODES);
  const markers = FRAMEWORKS.flatMap(({ catalog }) => (catalog ? `/${catalog.ownSourceMarker}` : []));
  const isMarker = (file: string) => markers.some((marker) => file.endsWith(marker));
  return (
    !isSameData([then.folders, then.files], [today.folders, today.files]) ||
    [...today.watched, ...then.watched].some((file) => edits.has(disk.realPath(file))) ||
    [...edits].some(([file, stored]) => isMarker(file) && !(stored && disk.stat(file)))
  );
}
